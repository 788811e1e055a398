/** Traces one thread on the CPU back end: the values that each line gave it. */

import type { Outline, SourceLine, TracedValue } from "../compiler/answers";
import type { Thread, Triple } from "../compiler/launch";
import { button, el, fill, hint, numberField, table } from "../dom";
import { type GoTo, problemList } from "../editor/problems";
import type { Workspace } from "../project/workspace";
import { cpu } from "../run/cpu";
import type { Runner } from "../run/runner";

const VALUES_PER_NAME = 24;

/** Each line's values by name, in the order that the thread first reached them. */
function byLine(trace: TracedValue[]): { line: SourceLine; text: string }[] {
  const lines = Map.groupBy(trace, ({ line }) => `${line.line} ${line.file}`);
  return [...lines.values()].flatMap((steps) => {
    const names = [...Map.groupBy(steps, ({ name }) => name)].map(([name, all]) => {
      const more = all.length > VALUES_PER_NAME ? ` … ${all.at(-1)?.value} (${all.length} values)` : "";
      return `${name} = ${all
        .slice(0, VALUES_PER_NAME)
        .map(({ value }) => value)
        .join(" → ")}${more}`;
    });
    return steps[0] ? [{ line: steps[0].line, text: names.join("\n") }] : [];
  });
}

export class TraceSheet {
  /** Where the picture goes while this sheet is shown. */
  readonly stage = el("div", { className: "stage" });
  private readonly form = el("div", { className: "options" });
  private readonly steps = el("div", { className: "trace" });
  readonly element = el(
    "div",
    { className: "sheet" },
    this.form,
    el("div", { className: "traced" }, this.stage, this.steps),
  );
  private thread: Thread = { group: [0, 0, 0], local: [0, 0, 0] };

  constructor(
    private readonly workspace: Workspace,
    private readonly runner: Runner,
    private readonly goTo: GoTo,
  ) {}

  clear(): void {
    this.setThread({ group: [0, 0, 0], local: [0, 0, 0] });
    fill(
      this.steps,
      hint("Choose a thread, or click a pixel of the picture, to see the values that each line gave it."),
    );
  }

  /** The last kernel is the one that draws, with a thread for each pixel. */
  tracePixel(x: number, y: number, { kernels }: Outline): void {
    const [width, height] = kernels.at(-1)?.groupSize ?? [1, 1];
    this.setThread({ group: [Math.floor(x / width), Math.floor(y / height), 0], local: [x % width, y % height, 0] });
    this.trace();
  }

  private setThread(thread: Thread): void {
    this.thread = thread;
    const fields = (label: string, ids: Triple): HTMLElement =>
      el(
        "span",
        { className: "ids" },
        label,
        ...ids.map((id, axis) =>
          numberField(`${label} ${"xyz"[axis]}`, id, (next) => (ids[axis] = next), [0, 2 ** 31 - 1]),
        ),
      );
    fill(
      this.form,
      fields("Thread", thread.local),
      fields("Group", thread.group),
      button("Trace this thread", () => this.trace()),
    );
  }

  private trace(): void {
    this.runner.stop();
    void this.runner.withJob(async (job) => {
      const { diagnostics, trace = [] } = await cpu.run(
        { ...job, check: false, trace: this.thread },
        this.runner.frame(),
      );
      job.signal.throwIfAborted();
      const rows = byLine(trace).map(({ line, text }) => this.row(line, text));
      const listing =
        rows.length > 0
          ? table(["Line", "Source", "Values"], rows)
          : hint("No such thread ran, or it computed nothing.");
      fill(this.steps, ...problemList(diagnostics, this.goTo), listing);
    });
  }

  private row({ file, line }: SourceLine, values: string): (HTMLElement | string)[] {
    const { files } = this.workspace.project;
    const source = files.find(({ name }) => name === file)?.text.split("\n")[line - 1] ?? "";
    const start = { line, column: 1 };
    const label = files.length > 1 ? `${file}:${line}` : String(line);
    const place = button(label, () => this.goTo({ file, start, end: start }), { className: "quiet" });
    return [place, el("span", { className: "muted" }, source.trim()), values];
  }
}
