/** One output pane: a target's code, its reflection, or the IR after one of its passes. */

import { type Compiled, hasErrors, type SourceLine } from "../compiler/answers";
import { button, type Child, type Choices, el, fill, hint, select, setOptions, tabs } from "../dom";
import type { PointedAtSource } from "../editor/editor";
import { assembly, cLike } from "../editor/languages";
import { copyButton } from "../shell/clipboard";
import { CodeView } from "./code-view";
import { reflectionSheet } from "./reflection";

const FORMS = [
  ["code", "Code"],
  ["reflection", "Reflection"],
  ["ir", "IR"],
] as const;

/** The error for what a target cannot do. */
const UNAVAILABLE = "E36107";
const HELPER_LINES = 12;

export interface Choice {
  target: string;
  form: (typeof FORMS)[number][0];
}

export function parseChoice(text: string): Choice {
  const [target = "", form] = text.split("/");
  // SPIR-V itself is binary, so a pane shows its text.
  return {
    target: target === "spirv" ? "spirv-asm" : target,
    form: FORMS.find(([name]) => name === form)?.[0] ?? "code",
  };
}

export interface PaneActions {
  choose(choice: string): void;
  /** Adds the second pane, or removes it. */
  toggleSplit(): void;
  pointed: PointedAtSource;
}

export class OutputPane {
  readonly element: HTMLElement;
  readonly code: CodeView;
  choice: Choice = { target: "", form: "code" };
  private readonly targetMenu = select("Target", [], "", (target: string) => this.choose({ target }));
  private readonly passMenu = select("Pass", [], "", () => this.draw());
  private readonly sheet = el("div", { className: "sheet", hidden: true });
  private readonly pressForm: (form: Choice["form"]) => void;
  private compiled: Compiled | undefined;

  constructor(
    second: boolean,
    private readonly actions: PaneActions,
  ) {
    const strip = el("div", { className: "tabs" });
    this.pressForm = tabs(strip, FORMS, (form) => this.choose({ form }));
    this.code = new CodeView((line, reveal) =>
      actions.pointed((line && this.sourceMap[line - 1]) || undefined, reveal),
    );
    const split = button(second ? "Close" : "Split", actions.toggleSplit, { className: "quiet split" });
    const copy = copyButton("Copy", () => this.code.text, "quiet copy");
    this.element = el(
      "section",
      { className: "output", ariaLabel: second ? "Second output" : "Output" },
      el("div", { className: "bar" }, this.targetMenu, strip, copy, split),
      el("div", { className: "bar pass" }, el("span", { className: "muted" }, "After"), this.passMenu),
      this.code.element,
      this.sheet,
    );
  }

  /** The target's code, unless the pane shows something else or is out of date. */
  get currentCode(): string | undefined {
    return this.element.classList.contains("stale") ? undefined : this.compiled?.code;
  }

  private get sourceMap(): Compiled["sourceMap"] {
    return (this.choice.form === "code" && this.compiled?.sourceMap) || [];
  }

  private choose(parts: Partial<Choice>): void {
    const { target, form } = { ...this.choice, ...parts };
    this.actions.choose(form === "code" ? target : `${target}/${form}`);
  }

  setChoice(choice: Choice, targets: Choices<string>): void {
    this.choice = choice;
    this.element.dataset.form = choice.form;
    this.pressForm(choice.form);
    const offered = targets.some(([target]) => target === choice.target);
    setOptions(
      this.targetMenu,
      offered ? targets : [...targets, [choice.target, choice.target.toUpperCase()]],
      choice.target,
    );
    this.compiled = undefined;
    this.setStale(true);
  }

  /** After an error, the last good output stays, dimmed, so that half-typed code does not blank the pane. */
  show(compiled: Compiled | undefined): void {
    if (compiled && !hasErrors(compiled.diagnostics)) {
      const isFirst = !this.compiled;
      this.compiled = compiled;
      const passes = compiled.ir.map(({ pass }, index) => [String(index), pass] as const);
      if (passes.length > 0) setOptions(this.passMenu, passes, this.passMenu.value);
      this.draw();
      if (isFirst) this.code.scrollTo(this.firstOwnLine());
    } else if (compiled && this.lacksStage(compiled)) this.offerShadingTargets();
    else if (this.compiled) this.setStale(true);
    else this.explain("The output will appear here once the errors are mended.");
  }

  /** That of the user's first function, if so much comes before it that it would be out of sight. */
  private firstOwnLine(): number {
    const lines = this.code.text.split("\n");
    const index = this.sourceMap.findIndex((from, line) => from && /\).*\{$/.test(lines[line] ?? ""));
    return index > HELPER_LINES ? index + 1 : 1;
  }

  private lacksStage({ diagnostics, entryPoints }: Compiled): boolean {
    const draws = entryPoints.some(({ stage }) => stage === "vertex" || stage === "fragment");
    return draws && /^(cuda|ptx|cpp)$/.test(this.choice.target) && diagnostics.some(({ code }) => code === UNAVAILABLE);
  }

  private offerShadingTargets(): void {
    const offer = (target: string): HTMLElement =>
      button(`Show ${target.toUpperCase()}`, () => this.choose({ target }));
    const offers = el("div", { className: "options" }, ...["hlsl", "glsl", "wgsl"].map(offer));
    this.explain("This target has no vertex or fragment shaders. Run still draws them, on WebGPU.", offers);
  }

  explain(text: string, more?: Child): void {
    this.compiled = undefined;
    this.code.show("", cLike);
    this.showSheet(hint(text), more);
  }

  setStale(stale: boolean): void {
    this.element.classList.toggle("stale", stale);
  }

  private showSheet(...contents: Child[]): void {
    if (contents.length > 0 || this.sheet.firstChild) fill(this.sheet, ...contents);
    this.sheet.hidden = contents.length === 0;
    this.code.element.hidden = contents.length > 0;
    this.setStale(false);
  }

  private draw(): void {
    if (!this.compiled) return;
    const { code, ir, reflection } = this.compiled;
    const { form, target } = this.choice;
    if (form === "reflection") this.code.show(JSON.stringify(reflection, null, 2), cLike);
    else if (form === "ir") this.code.show(ir[Number(this.passMenu.value)]?.text ?? "", assembly);
    else this.code.show(code, target === "ptx" || target === "spirv-asm" ? assembly : cLike);
    this.showSheet(...(form === "reflection" && reflection ? reflectionSheet(reflection) : []));
  }

  light(source: SourceLine | undefined, reveal: boolean): void {
    const lines = this.sourceMap.flatMap((from, i) =>
      from && from.line === source?.line && from.file === source.file ? [i + 1] : [],
    );
    this.code.light(lines, reveal);
  }
}
