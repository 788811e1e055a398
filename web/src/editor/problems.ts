/** Diagnostics as a list, each with a button to its place in the source. */

import type { Location, Message } from "../compiler/answers";
import { button, el, prose } from "../dom";

export type GoTo = (location: Location) => void;

export function problemList(messages: Message[], goTo: GoTo): HTMLElement[] {
  const place = (location: Location | null): HTMLElement | null =>
    location && button(`${location.file}:${location.start.line}`, () => goTo(location));
  return messages.map(({ severity, code, message, location, notes, help }) => {
    const label = el("b", { className: severity }, `${severity}${code ? ` ${code}` : ""} `);
    return el(
      "div",
      { className: `problem ${severity}` },
      el("p", {}, place(location), label, ...prose(message)),
      ...notes.map((note) => el("p", {}, place(note.location), ...prose(note.message))),
      help && el("p", {}, ...prose(help)),
    );
  });
}
