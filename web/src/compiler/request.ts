/** Turns a project into a request. */

import type { Project } from "../project/project";
import type { Flags, Request } from "./answers";
import { compiler } from "./client";

/** The picture's size, unless the inputs panel says otherwise: small enough for the CPU to animate. */
const CANVAS: [number, number] = [480, 300];

let remembered: { key: string; flags: Flags } | undefined;

export async function flagsOf({ flags: command, files }: Project): Promise<Flags> {
  const names = files.map((file) => file.name);
  const key = JSON.stringify([command, names]);
  if (remembered?.key !== key) remembered = { key, flags: await compiler.call("readFlags", command, names) };
  return remembered.flags;
}

/** Throws if the flags are wrong. An `-entry` among them outranks the picker. */
export async function requestOf(project: Project, target?: string): Promise<Request> {
  const { args, error } = await flagsOf(project);
  if (error) throw new Error(error);
  const entry = project.entry && !args.includes("-entry") ? ["-entry", project.entry] : [];
  return {
    files: project.files,
    args: [...(target ? ["-target", target] : []), ...entry, ...args],
    settings: { canvas: CANVAS, ...project.inputs },
  };
}
