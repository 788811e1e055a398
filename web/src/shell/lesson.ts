/** The text of a lesson, above the editor. */

import { byId, el, fill, prose } from "../dom";
import type { Example } from "../project/example";

/** Shows nothing unless `example` is a lesson. */
export function showLesson(example: Example | undefined): void {
  const panel = byId("lesson");
  panel.hidden = !example?.tour;
  if (!example?.tour) return;
  const { number, length, back, next } = example.tour;
  const header = el(
    "header",
    {},
    el("h2", {}, example.title),
    el("span", { className: "muted" }, `${number} of ${length}`),
    back && el("a", { href: back }, "Back"),
    next && el("a", { href: next }, "Next"),
  );
  fill(panel, header, ...example.paragraphs.map((paragraph) => el("p", {}, ...prose(paragraph))));
  panel.scrollTop = 0;
}
