/** Hover, completion, signature help and go-to-definition, all answered by the compiler. */

import type { CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { Cursor, Request, SymbolInfo } from "../compiler/answers";
import { compiler } from "../compiler/client";
import { requestOf } from "../compiler/request";
import { type Child, el, prose } from "../dom";
import { openFile } from "../project/project";
import type { Workspace } from "../project/workspace";
import { SLANG_KEYWORDS } from "./languages";
import type { GoTo } from "./problems";

const SHOWN_OVERLOADS = 5;
/** A question that a key raises is put once the key's output is drawn, and well before the next key. */
export const AFTER_OUTPUT_MS = 30;

export interface Intelligence {
  extension: Extension;
  completions: CompletionSource;
}

/** Puts a question about an offset. A failure gives no answer: the list of problems reports it. */
type Ask = <Answer>(
  state: EditorState,
  offset: number,
  question: (request: Request, cursor: Cursor) => Promise<Answer>,
) => Promise<Answer | undefined>;

/** A signature, with one parameter in bold. */
function signatureLine({ signature, parameters }: SymbolInfo, argument = -1): HTMLElement {
  const parameter = parameters[argument];
  if (parameter === undefined) return el("code", {}, signature);
  const start = signature.length - parameters.slice(argument).join(", ").length - 1;
  return el("code", {}, signature.slice(0, start), el("b", {}, parameter), signature.slice(start + parameter.length));
}

function card(symbols: SymbolInfo[], argument?: number): HTMLElement {
  const hidden = symbols.length - SHOWN_OVERLOADS;
  const docs = symbols.find((symbol) => symbol.docs)?.docs;
  const lines: Child[] = symbols
    .slice(0, SHOWN_OVERLOADS)
    .map((symbol) => el("div", {}, signatureLine(symbol, argument)));
  return el(
    "div",
    { className: "symbol" },
    ...lines,
    hidden > 0 && el("p", {}, `and ${hidden} more`),
    docs && el("p", {}, ...prose(docs)),
  );
}

function describe(ask: Ask, state: EditorState, offset: number): Promise<SymbolInfo[] | undefined> {
  return ask(state, offset, (request, cursor) => compiler.call("describe", request, cursor));
}

function hover(ask: Ask): Extension {
  return hoverTooltip(async ({ state }, offset) => {
    const word = state.wordAt(offset);
    const symbols = word && (await describe(ask, state, offset));
    return symbols?.length && word
      ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: card(symbols) }) }
      : null;
  });
}

function completion(ask: Ask): CompletionSource {
  return async (context) => {
    const { state, pos, explicit } = context;
    const typed = context.matchBefore(/[\p{L}\p{N}_]+/u)?.text ?? "";
    const from = pos - typed.length;
    const member = /(\.|::)$/.test(state.sliceDoc(Math.max(0, from - 2), from));
    const inText = /comment|string|number/.test(syntaxTree(state).resolveInner(pos, -1).name);
    if (inText || !(typed || member || explicit)) return null;
    const symbols = (await ask(state, pos, (request, cursor) => compiler.call("complete", request, cursor))) ?? [];
    const options = symbols.map(({ name, kind, signature, docs }, rank) => ({
      label: name,
      type: kind,
      detail: signature,
      boost: -rank / symbols.length,
      info: docs ? () => el("div", {}, ...prose(docs)) : undefined,
    }));
    const keywords = member
      ? []
      : SLANG_KEYWORDS.filter((word) => word.startsWith(typed)).map((label) => ({ label, type: "keyword", boost: -1 }));
    return { from, options: [...options, ...keywords] };
  };
}

/** Two with the same `contents` look alike. */
type Card = Tooltip & { contents?: string };

const setSignature = StateEffect.define<Card | null>();

const signatureField = StateField.define<Card | null>({
  create: () => null,
  update(tooltip, change) {
    const effect = change.effects.find((one) => one.is(setSignature));
    if (effect) return effect.value as Card | null;
    return tooltip && change.docChanged ? { ...tooltip, pos: change.changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

/** Opens at a typed parenthesis or comma, and follows the cursor until it leaves the call. */
function signatureHelp(ask: Ask): Extension {
  const close = (view: EditorView): boolean => {
    if (view.state.field(signatureField)) view.dispatch({ effects: setSignature.of(null) });
    return false;
  };
  const refresh = async (view: EditorView): Promise<void> => {
    const { doc, selection } = view.state;
    const pos = selection.main.head;
    const help = await ask(view.state, pos, (request, cursor) => compiler.call("signatureHelp", request, cursor));
    if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;
    const fitting = help?.signatures.filter(({ parameters }) => parameters.length > help.argument) ?? [];
    // Within one argument, the card stays where it is.
    const contents = JSON.stringify([fitting, help?.argument, doc.lineAt(pos).number]);
    if (contents === view.state.field(signatureField)?.contents) return;
    const tooltip = { pos, contents, above: true, create: () => ({ dom: card(fitting, help?.argument) }) };
    view.dispatch({ effects: setSignature.of(fitting.length > 0 ? tooltip : null) });
  };
  return [
    signatureField,
    keymap.of([{ key: "Escape", run: close }]),
    EditorView.domEventObservers({ blur: (_, view) => close(view) }),
    EditorView.updateListener.of(({ view, state, docChanged, selectionSet }) => {
      const { head } = state.selection.main;
      const opens = docChanged && /(\(\w?|,\s?)$/.test(state.sliceDoc(Math.max(0, head - 2), head));
      if (opens || ((docChanged || selectionSet) && state.field(signatureField)))
        setTimeout(() => void refresh(view), AFTER_OUTPUT_MS);
    }),
  ];
}

/** What the library declares has no file to go to, so it is described in place. */
function definition(ask: Ask, goTo: GoTo): Extension {
  const follow = (view: EditorView, pos: number): boolean => {
    void describe(ask, view.state, pos).then((symbols = []) => {
      const location = symbols[0]?.location;
      if (location) return goTo(location);
      if (symbols.length > 0 && pos <= view.state.doc.length) {
        view.dispatch({ effects: setSignature.of({ pos, above: true, create: () => ({ dom: card(symbols) }) }) });
      }
    });
    return true;
  };
  return [
    keymap.of([{ key: "F12", run: (view) => follow(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && follow(view, view.posAtCoords(event, false)),
    }),
  ];
}

export function intelligence(workspace: Workspace, goTo: GoTo): Intelligence {
  const ask: Ask = (state, offset, question) => {
    const { project } = workspace;
    const line = state.doc.lineAt(offset);
    const cursor = { file: openFile(project).name, position: { line: line.number, column: offset - line.from + 1 } };
    return requestOf(project)
      .then((request) => question(request, cursor))
      .catch(() => undefined);
  };
  return { extension: [hover(ask), signatureHelp(ask), definition(ask, goTo)], completions: completion(ask) };
}
