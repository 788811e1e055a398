/** Read-only code. New text is applied as one small edit, which keeps the scroll position and most of the drawing. */

import { Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { el } from "../dom";
import { colouring } from "../editor/languages";
import { light, litLines, type Pointed } from "../editor/lit-lines";
import { later } from "../later";

export class CodeView {
  readonly element = el("div", { className: "editor" });
  text = "";
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(pointed: Pointed) {
    const extensions = [
      [this.language.of([]), colouring, lineNumbers(), litLines(pointed)],
      EditorState.readOnly.of(true),
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ "aria-label": "Output code", inputmode: "none" }),
    ];
    this.view = new EditorView({ parent: this.element, extensions });
    later(
      () => import("../editor/aids"),
      ({ reading }) => this.view.dispatch({ effects: StateEffect.appendConfig.of(reading) }),
    );
  }

  show(text: string, language: Extension): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (tail < shorter - head && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
    this.text = text;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    if (this.language.get(this.view.state) !== language)
      this.view.dispatch({ effects: this.language.reconfigure(language) });
    if (text !== old) this.view.dispatch({ changes });
  }

  scrollTo(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({
      effects: EditorView.scrollIntoView(doc.line(Math.min(line, doc.lines)).from, { y: "start" }),
    });
  }

  light(lines: number[], reveal: boolean): void {
    light(this.view, lines, reveal);
  }

  destroy(): void {
    this.view.destroy();
  }
}
