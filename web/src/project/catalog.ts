/** The gallery and the lessons, bundled from examples/. An example is one file, or a folder with a main.slang. */

import { type Example, exampleAddress, readExample } from "./example";

const sources = import.meta.glob<string>("/examples/**/*.slang", { query: "?raw", import: "default", eager: true });
const pictures = import.meta.glob<string>("/examples/**/*.png", { query: "?url", import: "default", eager: true });

function load([path, text]: [string, string]): Example[] {
  const id = /^\/examples\/(\w+\/[^/]+?)(?:\/main)?\.slang$/.exec(path)?.[1];
  if (!id) return [];
  const folder = `/examples/${id}/`;
  const modules = Object.entries(sources)
    .filter(([other]) => other.startsWith(folder) && other !== path)
    .map(([other, contents]) => ({ name: other.slice(folder.length), text: contents }));
  return [readExample(id, text, pictures[`/examples/${id}.png`], modules)];
}

export const examples: Example[] = Object.entries(sources).flatMap(load);
export const lessons: Example[] = examples.filter((example) => example.section === "lessons");

lessons.forEach((lesson, index) => {
  const [back, next] = [lessons[index - 1], lessons[index + 1]].map((other) => other && exampleAddress(other));
  lesson.tour = { number: index + 1, length: lessons.length, back, next };
});
