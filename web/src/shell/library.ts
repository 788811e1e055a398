/** The dialogs that open something: the gallery, the lessons and the drafts. */

import { button, el, fill, hint, prose } from "../dom";
import { examples, lessons } from "../project/catalog";
import { deleteDraft, type Draft, listDrafts } from "../project/drafts";
import { type Example, exampleAddress } from "../project/example";
import { singleFile, titleOf } from "../project/project";
import { openDialog } from "./dialog";
import type { Navigation } from "./navigation";

const SECTIONS = [
  ["pictures", "Pictures"],
  ["drawing", "Vertex and fragment shaders"],
  ["algorithms", "Parallel algorithms"],
  ["language", "The language"],
] as const;

const BLANK = `RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint index: SV_DispatchThreadID)
{
    result[index] = float(index);
}
`;

function card(example: Example, title: string, summary: string): HTMLElement {
  const link = el(
    "a",
    { href: exampleAddress(example), onclick: () => link.closest("dialog")?.close() },
    example.picture && el("img", { src: example.picture, alt: "", loading: "lazy" }),
    el("b", {}, title),
    el("p", { className: "muted" }, ...prose(summary)),
  );
  return link;
}

export function openGallery(): void {
  const sections = SECTIONS.flatMap(([section, heading]) => {
    const members = examples.filter((example) => example.section === section);
    const cards = members.map((example) => card(example, example.title, example.paragraphs[0] ?? ""));
    return [el("h3", {}, heading), el("div", { className: "gallery" }, ...cards)];
  });
  openDialog("Examples", ...sections);
}

export function openLessons(): void {
  const opening = (lesson: Example): string => lesson.paragraphs[0]?.split(/(?<=\.)\s/)[0] ?? "";
  const cards = lessons.map((lesson, index) => card(lesson, `${index + 1}. ${lesson.title}`, opening(lesson)));
  openDialog("Lessons", el("div", { className: "gallery" }, ...cards));
}

export function openDrafts(navigation: Navigation): void {
  navigation.save();
  const list = el("div", { className: "drafts" });
  const closing = (action: () => void) => (): void => {
    dialog.close();
    action();
  };
  const row = (draft: Draft): HTMLElement => {
    const title = titleOf(
      draft.project,
      examples.find(({ id }) => id === draft.origin),
    );
    const remove = (): void => {
      if (!confirm(`Delete the draft "${title}"?`)) return;
      deleteDraft(draft.id);
      redraw();
    };
    return el(
      "div",
      { className: "draft" },
      button(
        title,
        closing(() => navigation.openDraft(draft)),
      ),
      el(
        "span",
        { className: "muted" },
        new Date(draft.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      ),
      button("Delete", remove, { className: "quiet", ariaLabel: `Delete ${title}` }),
    );
  };
  const redraw = (): unknown => fill(list, ...listDrafts().map(row));
  const create = button(
    "New kernel",
    closing(() => navigation.openNew(singleFile(BLANK))),
    { className: "primary" },
  );
  const dialog = openDialog(
    "Drafts",
    hint("Whatever you edit is kept here, in this browser."),
    list,
    el("div", {}, create),
  );
  redraw();
}
