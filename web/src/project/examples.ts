/** The gallery and the lessons, bundled from examples/. Each opens with a comment: a title, then paragraphs. */

import { parseProject, type Project } from "./project";

const sources = import.meta.glob<string>("/examples/**/*.slang", { query: "?raw", import: "default", eager: true });
const pictures = import.meta.glob<string>("/examples/**/*.png", { query: "?url", import: "default", eager: true });

export interface Example {
  /** Its path under examples/, such as `pictures/dusk`. */
  id: string;
  section: string;
  title: string;
  paragraphs: string[];
  picture: string | undefined;
  project: Project;
}

/** An example is one file, or a folder with a main.slang. */
function load(path: string, text: string): Example[] {
  const [, id, section] = /^\/examples\/((\w+)\/[^/]+?)(?:\/main)?\.slang$/.exec(path) ?? [];
  if (!id || !section) return [];
  const [header = ""] = /^(?:\/\/.*\n)+\n/.exec(text) ?? [];
  const [title = id, ...paragraphs] = header
    .replace(/^\/\/ ?/gm, "")
    .trim()
    .split("\n\n");
  const folder = `/examples/${id}/`;
  const modules = Object.entries(sources)
    .filter(([other]) => other.startsWith(folder) && other !== path)
    .map(([other, contents]) => ({ name: other.slice(folder.length), text: contents }));
  // A lesson's prose is shown above the editor, and its exercises need the CPU back end's checker.
  const lesson = section === "lessons";
  const files = [{ name: "main.slang", text: lesson ? text.slice(header.length) : text }, ...modules];
  const project = parseProject({ files, backend: lesson ? "cpu" : "auto" });
  return [{ id, section, title, paragraphs, picture: pictures[`/examples/${id}.png`], project }];
}

export const examples: Example[] = Object.entries(sources).flatMap(([path, text]) => load(path, text));
export const lessons: Example[] = examples.filter((example) => example.section === "lessons");

export function findExample(id: string | undefined): Example | undefined {
  return examples.find((example) => example.id === id);
}

export function exampleAddress(example: Example): string {
  return `#example=${example.id}`;
}
