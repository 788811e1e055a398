/** Drafts in local storage, one key each. Only the user deletes one, and no tab overwrites another tab's edits. */

import * as v from "valibot";
import { type Project, projectSchema } from "./project";
import { store, stored, storedKeys } from "./storage";

const PREFIX = "draft.";

const storedSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ savedAt: v.number(), origin: v.optional(v.string()), project: projectSchema }),
);

export interface Draft {
  id: string;
  savedAt: number;
  /** The example or lesson that it began as. */
  origin?: string;
  project: Project;
}

export function readDraft(id: string): Draft | undefined {
  const result = v.safeParse(storedSchema, stored(PREFIX + id));
  return result.success ? { id, ...result.output } : undefined;
}

/** Newest first. */
export function listDrafts(): Draft[] {
  return storedKeys()
    .flatMap((key) => (key.startsWith(PREFIX) && readDraft(key.slice(PREFIX.length))) || [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Saves over `previous`, or as a new draft if there is none or another tab has changed it since.
 * Gives `undefined` if the browser would not store it.
 */
export function saveDraft(project: Project, origin: string | undefined, previous?: Draft): Draft | undefined {
  const ours = previous && readDraft(previous.id)?.savedAt === previous.savedAt;
  const id = ours ? previous.id : crypto.getRandomValues(new BigUint64Array(1)).join("");
  const contents = { savedAt: Math.max(Date.now(), (previous?.savedAt ?? 0) + 1), origin, project };
  return store(PREFIX + id, JSON.stringify(contents)) ? { id, ...contents } : undefined;
}

export function deleteDraft(id: string): void {
  store(PREFIX + id, null);
}
