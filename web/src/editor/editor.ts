/** The source editor. Each file keeps its own cursor and undo history. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Text, type Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Location, Message, Position, SourceFile, SourceLine } from "../compiler/answers";
import { byId } from "../dom";
import { later } from "../later";
import { openFile } from "../project/project";
import type { Workspace } from "../project/workspace";
import { showPane } from "../shell/panes";
import type * as Aids from "./aids";
import { AFTER_OUTPUT_MS, type Intelligence } from "./intelligence";
import { cLike, colouring } from "./languages";
import { light, litLines } from "./lit-lines";

/** Not a bracket or a quote, which the editor may close, skip or indent. */
const TYPED_AS_IT_IS = /^[^()[\]{}'"]$/;

export type PointedAtSource = (line: SourceLine | undefined, reveal: boolean) => void;

export interface EditorListener {
  pointed: PointedAtSource;
  /** What the project's files are likely to be next. The editor is in the middle of a change, and must be left alone. */
  editing(files: SourceFile[]): void;
}

export function offsetOf(doc: Text, { line, column }: Position): number {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(Math.max(1, line));
  return Math.min(from + column - 1, to);
}

export class Editor {
  private readonly view: EditorView = new EditorView({
    parent: byId("editor"),
    dispatchTransactions: (all) => this.apply(all),
  });
  private readonly resting = new Map<string, EditorState>();
  private readonly extensions: Extension;
  private readonly slot = new Compartment();
  private aids: { module: typeof Aids; extension: Extension } | undefined;
  private file = "";
  private messages: Message[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly listener: EditorListener,
    { extension, completions }: Intelligence,
  ) {
    this.extensions = [
      [extension, keymap.of([{ key: "Mod-Enter", run: () => true }]), this.slot.of([])],
      [cLike, colouring, lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), EditorView.lineWrapping],
      [history(), indentUnit.of("    "), indentOnInput(), bracketMatching()],
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      litLines((line, reveal) => listener.pointed(line === undefined ? undefined : { file: this.file, line }, reveal)),
      // The list of problems grows from below, and must not cover the line that is being typed.
      EditorView.cursorScrollMargin.of({ x: 5, y: 80 }),
      EditorView.contentAttributes.of({ "aria-label": "Slang source" }),
      EditorView.domEventObservers({ beforeinput: (event, { state }) => this.foresee(event, state) }),
    ];
    workspace.onChange(({ opened }) => this.follow(opened));
    later(
      () => import("./aids"),
      (module) => {
        this.aids = { module, extension: module.writing(completions, AFTER_OUTPUT_MS) };
        this.equip();
      },
    );
  }

  private filesWith(text: string): SourceFile[] {
    return this.workspace.project.files.map((file) => (file.name === this.file ? { ...file, text } : file));
  }

  /** The browser lays a typed character out before the editor learns of it, and the compiler need not wait for that. */
  private foresee({ inputType, data }: InputEvent, state: EditorState): void {
    if (inputType !== "insertText" || !data || !TYPED_AS_IT_IS.test(data)) return;
    const { from, to } = state.selection.main;
    this.listener.editing(this.filesWith(state.sliceDoc(0, from) + data + state.sliceDoc(to)));
  }

  private apply(transactions: readonly Transaction[]): void {
    const text = transactions.findLast(({ docChanged }) => docChanged)?.newDoc.toString();
    if (text === undefined) return this.view.update(transactions);
    const files = this.filesWith(text);
    this.listener.editing(files);
    this.view.update(transactions);
    this.workspace.update({ files });
  }

  private follow(opened: boolean): void {
    const { name, text } = openFile(this.workspace.project);
    if (!opened && name === this.file) return;
    this.resting.set(this.file, this.view.state);
    if (opened) {
      this.resting.clear();
      this.messages = [];
    }
    const known = this.resting.get(name);
    this.file = name;
    this.view.setState(
      known?.doc.toString() === text ? known : EditorState.create({ doc: text, extensions: this.extensions }),
    );
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head, { y: "center" }) });
    this.equip();
  }

  private equip(): void {
    if (this.aids) this.view.dispatch({ effects: this.slot.reconfigure(this.aids.extension) });
    this.drawUnderlines();
  }

  underline(messages: Message[]): void {
    this.messages = messages;
    this.drawUnderlines();
  }

  private drawUnderlines(): void {
    const { state } = this.view;
    const at = (location: Location | null, severity: Diagnostic["severity"], message: string): Diagnostic[] =>
      location?.file === this.file
        ? [{ from: offsetOf(state.doc, location.start), to: offsetOf(state.doc, location.end), severity, message }]
        : [];
    const diagnostics = this.messages.flatMap(({ location, severity, message, help, notes }) => [
      ...at(location, severity, help ? `${message}\n${help}` : message),
      ...notes.flatMap((note) => at(note.location, "info", note.message)),
    ]);
    if (this.aids) this.view.dispatch(this.aids.module.setDiagnostics(state, diagnostics));
  }

  /** Lights a line. With `reveal`, opens its file and scrolls to it. */
  light(source: SourceLine | undefined, reveal: boolean): void {
    if (source && reveal && source.file !== this.file) this.workspace.show({ file: source.file });
    light(this.view, source?.file === this.file ? [source.line] : [], reveal);
  }

  goTo({ file, start, end }: Location): void {
    if (!this.workspace.project.files.some(({ name }) => name === file)) return;
    this.workspace.show({ file });
    showPane("source");
    const { doc } = this.view.state;
    const [anchor, head] = [offsetOf(doc, start), offsetOf(doc, end)];
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }
}
