/** Lights the lines of one view that belong to the line being pointed at in another. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const setLit = StateEffect.define<DecorationSet>();
const lit = Decoration.line({ class: "lit" });

const litField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, change) => change.effects.find((effect) => effect.is(setLit))?.value ?? lines.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** `line` counts from 1. A click asks the other views to scroll as well; the mouse passing over does not. */
export type Pointed = (line: number | undefined, reveal: boolean) => void;

export function litLines(pointed: Pointed): Extension {
  let last: number | undefined;
  const lineAt = (event: MouseEvent, view: EditorView): number =>
    view.state.doc.lineAt(view.lineBlockAtHeight(event.clientY - view.documentTop).from).number;
  const hover = (line: number | undefined): void => {
    if (line !== last) pointed((last = line), false);
  };
  return [
    litField,
    EditorView.domEventObservers({
      mousemove: (event, view) => hover(lineAt(event, view)),
      mouseleave: () => hover(undefined),
      click: (event, view) => pointed(lineAt(event, view), true),
      keyup: (event, { state }) => {
        if (/^(Arrow|Page)/.test(event.key)) pointed(state.doc.lineAt(state.selection.main.head).number, true);
      },
    }),
  ];
}

/** Lights `lines`, which must be in order. */
export function light(view: EditorView, lines: number[], reveal: boolean): void {
  const { doc } = view.state;
  const starts = lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
  if (starts.length === 0 && view.state.field(litField).size === 0) return;
  const effects: StateEffect<unknown>[] = [setLit.of(Decoration.set(starts.map((start) => lit.range(start))))];
  if (reveal && starts[0] !== undefined) effects.push(EditorView.scrollIntoView(starts[0], { yMargin: 60 }));
  view.dispatch({ effects });
}
