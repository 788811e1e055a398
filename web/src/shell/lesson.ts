/** The text of a lesson, above the editor. */

import { byId, el, fill, prose } from "../dom";
import { type Example, exampleAddress, lessons } from "../project/examples";

/** Shows nothing unless `example` is a lesson. */
export function showLesson(example: Example | undefined): void {
  const panel = byId("lesson");
  const index = example ? lessons.indexOf(example) : -1;
  panel.hidden = index < 0;
  if (!example || index < 0) return;
  const step = (lesson: Example | undefined, label: string): HTMLElement | undefined =>
    lesson && el("a", { href: exampleAddress(lesson) }, label);
  const header = el(
    "header",
    {},
    el("h2", {}, example.title),
    el("span", { className: "muted" }, `${index + 1} of ${lessons.length}`),
    step(lessons[index - 1], "Back"),
    step(lessons[index + 1], "Next"),
  );
  fill(panel, header, ...example.paragraphs.map((paragraph) => el("p", {}, ...prose(paragraph))));
}
