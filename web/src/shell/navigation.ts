/**
 * Decides what is open, from the address and the history, and saves edits. A link or an example becomes a draft of
 * its own at its first edit, so opening one never touches another draft.
 */

import { messageOf } from "../dom";
import { type Draft, listDrafts, readDraft, saveDraft } from "../project/drafts";
import { type Example, findExample, welcome } from "../project/example";
import { decodeLink } from "../project/link";
import { parseProject, type Project } from "../project/project";
import type { Workspace } from "../project/workspace";
import { loadShortLink } from "../server";
import { notify } from "./notice";

/** Writing to storage blocks the page, so edits are gathered for this long. */
const SAVE_DELAY_MS = 250;

export const embedded = new URLSearchParams(location.search).has("embed");

/** The page's own address, with nothing that opens a project. */
export function pageAddress(): string {
  return location.origin + location.pathname;
}

export class Navigation {
  /** The example or lesson that the open project began as. */
  example: Example | undefined;
  /** Where the open project is saved, once it has been edited. */
  draft: Draft | undefined;
  private unsaved = false;
  /** The timer of a save that is due. */
  private due: number | undefined;

  constructor(private readonly workspace: Workspace) {
    workspace.onChange(({ opened, touches }) => {
      if (opened || embedded) return;
      if (!this.draft && !touches("files", "flags", "inputs")) return;
      this.due ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
      // The first edit ties this entry of the history to its draft, before a click can leave it.
      if (!this.draft) this.save();
    });
    addEventListener("popstate", () => void this.follow());
    addEventListener("beforeunload", (event) => {
      this.save();
      if (this.unsaved) event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => this.save());
  }

  /** Opens what the address and the history entry name. */
  async follow(): Promise<void> {
    const url = new URL(location.href);
    notify("");
    this.save();
    try {
      const id = /^#example=(.*)/.exec(url.hash)?.[1];
      const [project, example] = await Promise.all([linkedProject(url), findExample(id)]);
      if (location.href !== url.href) return;
      if (project) return this.open(project);
      if (example) return this.open(example.project, example);
      if (id !== undefined) throw new Error("It names an example that this slangpad does not have.");
    } catch (error) {
      notify(`This link could not be opened. ${messageOf(error)}`);
    }
    const draft = embedded ? undefined : (readDraft(String(history.state)) ?? listDrafts()[0]);
    if (!draft) return this.open(welcome.project, welcome);
    const origin = await findExample(draft.origin).catch(() => undefined);
    if (location.href === url.href) this.open(draft.project, origin, draft);
  }

  openDraft({ id }: Draft): void {
    history.pushState(id, "", pageAddress());
    void this.follow();
  }

  openNew(project: Project): void {
    history.pushState(null, "", pageAddress());
    this.open(project);
  }

  private open(project: Project, example?: Example, draft?: Draft): void {
    const warning = "Your last edits could not be saved, and opening this will lose them. Open it anyway?";
    this.save();
    if (this.unsaved && !confirm(warning)) return;
    this.example = example;
    this.draft = draft;
    this.unsaved = false;
    this.workspace.open(project);
  }

  /** Writes the edits that are waiting, if there are any. */
  save(): void {
    if (this.due === undefined) return;
    clearTimeout(this.due);
    this.due = undefined;
    const draft = saveDraft(this.workspace.project, this.example?.id, this.draft);
    this.unsaved = !draft;
    if (!draft) return notify("This browser will not store the draft. Delete some drafts, or use Share to keep it.");
    const isHere = !this.draft || String(history.state) === this.draft.id || !(history.state || location.hash);
    if (isHere && history.state !== draft.id) history.replaceState(draft.id, "", pageAddress());
    this.draft = draft;
  }
}

async function linkedProject(url: URL): Promise<Project | undefined> {
  const short = /^#s=(.*)/.exec(url.hash)?.[1];
  return short === undefined ? decodeLink(url) : parseProject(await loadShortLink(short));
}
