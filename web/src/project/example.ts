/** An example or a lesson. Only the welcome is part of the first download; the rest are in catalog.ts. */

import welcomeText from "/examples/pictures/dusk.slang?raw";
import type { SourceFile } from "../compiler/answers";
import { parseProject, type Project } from "./project";

export interface Example {
  /** Its path under examples/, such as `pictures/dusk`. */
  id: string;
  section: string;
  title: string;
  paragraphs: string[];
  picture: string | undefined;
  project: Project;
  /** For a lesson, its place in the tour and the addresses on either side. */
  tour?: { number: number; length: number; back: string | undefined; next: string | undefined };
}

/** `text` opens with a comment: a title, then paragraphs. */
export function readExample(id: string, text: string, picture?: string, modules: SourceFile[] = []): Example {
  const [section = ""] = id.split("/");
  const [header = ""] = /^(?:\/\/.*\n)+\n/.exec(text) ?? [];
  const [title = id, ...paragraphs] = header
    .replace(/^\/\/ ?/gm, "")
    .trim()
    .split("\n\n");
  // A lesson's prose is shown above the editor, and its exercises need the CPU back end's checker.
  const lesson = section === "lessons";
  const files = [{ name: "main.slang", text: lesson ? text.slice(header.length) : text }, ...modules];
  // A drawing always has a GPU to fill a larger picture, and CUDA has none of its stages.
  const drawing = section === "drawing" && { inputs: { canvas: [960, 600] }, view: { outputs: ["wgsl"] } };
  return {
    id,
    section,
    title,
    paragraphs,
    picture,
    project: parseProject({ files, backend: lesson ? "cpu" : "auto", ...drawing }),
  };
}

export const welcome: Example = readExample("pictures/dusk", welcomeText);

export async function findExample(id: string | undefined): Promise<Example | undefined> {
  if (id === undefined) return undefined;
  return id === welcome.id ? welcome : (await import("./catalog")).examples.find((example) => example.id === id);
}

export function exampleAddress(example: Example): string {
  return `#example=${example.id}`;
}
