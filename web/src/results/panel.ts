/** The results pane: the back end picker, the status line, and the Result, Inputs, Trace and Compare sheets. */

import { coalesce } from "../coalesce";
import type { Message, Outcome, Outline } from "../compiler/answers";
import type { PictureInput } from "../compiler/launch";
import { requestOf } from "../compiler/request";
import { button, byId, el, fill, hint, messageOf, numberField, setOptions, tabs } from "../dom";
import { type GoTo, problemList } from "../editor/problems";
import type { View } from "../project/project";
import type { Change, Workspace } from "../project/workspace";
import { type Backend, runWorker } from "../run/backend";
import { backends } from "../run/backends";
import { isAnimated, Runner, type RunView } from "../run/runner";
import { showPane } from "../shell/panes";
import { CompareSheet } from "./compare-sheet";
import { controlFields } from "./controls";
import { inputsSheet } from "./inputs";
import { PictureTools } from "./picture-tools";
import { ResultSheet } from "./result-sheet";
import { StatusLine } from "./status-line";
import { TraceSheet } from "./trace-sheet";

const SHEETS = [
  ["result", "Result"],
  ["inputs", "Inputs"],
  ["trace", "Trace"],
  ["compare", "Compare"],
] as const;

export interface ResultsListener {
  goTo: GoTo;
  /** The faults and the checker's reports of the last run. */
  reported(messages: Message[]): void;
}

export class ResultsPanel implements RunView {
  readonly runner: Runner;
  /** The last run, until an edit outdates it. */
  last: { outcome: Outcome; backend: Backend | undefined } | undefined;
  private readonly result: ResultSheet;
  private readonly tools: PictureTools;
  private readonly trace: TraceSheet;
  private readonly compare: CompareSheet;
  private readonly inputs = el("div", { className: "sheet" });
  private readonly status = new StatusLine();
  private readonly press = tabs(byId("result-tabs"), SHEETS, (results) => this.workspace.show({ results }));
  private readonly refreshInputs = coalesce(() => this.drawInputs());
  private readonly checkBox = byId<HTMLInputElement>("check");
  private outline: Outline | undefined;
  private sheet: View["results"] | undefined;
  private drawnControls = "";

  constructor(
    private readonly workspace: Workspace,
    private readonly listener: ResultsListener,
  ) {
    this.runner = new Runner(workspace, this);
    this.result = new ResultSheet(listener.goTo);
    this.tools = new PictureTools(workspace, this.result.picture.canvas);
    this.trace = new TraceSheet(workspace, this.runner, listener.goTo);
    this.compare = new CompareSheet(this.runner, listener.goTo);
    byId("stop").onclick = () => this.runner.stop();
    this.checkBox.onchange = () => {
      this.runner.check = this.checkBox.checked;
      this.runner.refresh(false);
    };
    const picker = byId<HTMLSelectElement>("backend");
    picker.onchange = () => workspace.update({ backend: picker.value });
    workspace.onChange((change) => this.follow(change));
  }

  run(): void {
    this.workspace.show({ results: "result" });
    showPane("results");
    void this.runner.run();
  }

  offer(picture: string): void {
    this.result.offer(picture, () => this.run());
  }

  private follow({ project, opened, touches }: Change): void {
    if (opened) this.clear();
    else if (touches("files", "flags", "entry", "inputs")) this.outdate(true);
    else if (touches("controls") && !this.runner.playing) this.outdate(false);

    if (touches("backend")) void this.drawBackends();
    const switched = project.view.results !== this.sheet;
    if (switched) this.showSheet(project.view.results);
    // Redrawing for the user's own change to a field would take the focus from it.
    const wasReset = touches("inputs") && Object.keys(project.inputs).length === 0;
    if (this.sheet === "inputs" && (switched || wasReset || touches("files", "flags", "entry"))) this.refreshInputs();
  }

  private clear(): void {
    this.runner.reset();
    this.last = this.outline = undefined;
    this.drawnControls = "";
    Object.assign(this.checkBox, { checked: true, disabled: false });
    fill(this.result.controls);
    this.tools.show(undefined, false);
    for (const part of [this.result, this.trace, this.compare, this.status]) part.clear();
    this.listener.reported([]);
  }

  private outdate(edited: boolean): void {
    this.result.withdrawOffer();
    if (this.last) this.status.outdated();
    this.last = undefined;
    this.listener.reported([]);
    if (!this.runner.refresh(edited)) this.runner.stop();
  }

  private async drawBackends(): Promise<void> {
    const all = await backends;
    const choices = all.map(({ id, name }) => [id, name] as const);
    setOptions(
      byId("backend"),
      all.length > 1 ? [["auto", "Best available"], ...choices] : choices,
      this.workspace.project.backend,
    );
    for (const tab of byId("result-tabs").querySelectorAll("button"))
      tab.hidden = tab.value === "compare" && all.length < 2;
  }

  private showSheet(sheet: View["results"]): void {
    const { picture, stage } = this.result;
    const tracing = sheet === "trace";
    this.sheet = sheet;
    this.press(sheet);
    (tracing ? this.trace.stage : stage).prepend(picture.canvas);
    picture.canvas.classList.toggle("picking", tracing);
    picture.onPick = tracing ? (x, y) => this.outline && this.trace.tracePixel(x, y, this.outline) : undefined;
    fill(byId("result-views"), sheet === "inputs" ? this.inputs : this[sheet].element);
  }

  private async drawInputs(): Promise<void> {
    try {
      const { outline, diagnostics } = await runWorker.call("plan", await requestOf(this.workspace.project));
      const problems = problemList(diagnostics, this.listener.goTo);
      fill(this.inputs, ...(outline ? [] : problems), ...inputsSheet(outline?.adjustable, this.workspace));
    } catch (error) {
      fill(this.inputs, hint(messageOf(error)));
    }
  }

  planned(outline: Outline): void {
    this.outline = outline;
    this.checkBox.checked = !outline.rasterizes && (this.runner.check ?? !outline.draws);
    this.checkBox.disabled = outline.rasterizes;
  }

  /** A back end that cannot animate gets fields to choose its one frame. */
  private drawControls(outline: Outline, backend: Backend): void {
    const still = isAnimated(outline) && !backend.open;
    const state = JSON.stringify([outline.inputs.map(({ name, source }) => [name, source]), still]);
    if (state === this.drawnControls) return;
    this.drawnControls = state;
    const { runner } = this;
    const clock = [
      el(
        "label",
        {},
        "Frame",
        numberField("Frame", runner.clock.index, (index) => (runner.clock.index = index), [0, 2 ** 31 - 1]),
      ),
      el(
        "label",
        {},
        "Seconds",
        numberField("Seconds", runner.clock.time, (time) => (runner.clock.time = time)),
      ),
    ];
    fill(this.result.controls, ...(still ? clock : []), ...controlFields(outline.inputs, this.workspace));
  }

  busy(activity: "working" | "playing" | undefined): void {
    this.status.busy(activity);
  }

  progress(text: string, done?: number): void {
    this.status.progress(text, done);
  }

  askToLoad(urls: string[], signal: AbortSignal): Promise<void> {
    this.workspace.show({ results: "result" });
    return new Promise((resolve, reject) => {
      const withdraw = (): void => {
        question.remove();
        reject(signal.reason);
      };
      const question = el(
        "div",
        { className: "findings" },
        el("p", {}, "This program wants to fetch these addresses. Their servers will see your request."),
        ...urls.map((url) => el("code", {}, url)),
        el("div", {}, button("Fetch and run", resolve, { className: "primary" })),
      );
      signal.addEventListener("abort", withdraw);
      this.result.say(question);
    });
  }

  show(outcome: Outcome, backend?: Backend, checked = false): void {
    this.last = { outcome, backend };
    if (!backend) this.workspace.show({ results: "result" });
    if (backend && this.outline) this.drawControls(this.outline, backend);
    this.result.show(outcome);
    this.tools.show(outcome.result?.image, this.outline?.adjustable.some((item) => "canvas" in item) ?? false);
    const animated = this.outline && isAnimated(this.outline);
    this.status.finished(outcome, backend, checked, animated ? this.runner.clock.index : undefined);
    this.listener.reported(backend ? outcome.diagnostics : []);
  }

  takeInput(): PictureInput {
    return this.result.picture.takeInput();
  }
}
