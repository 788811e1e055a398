/** Runs one frame on every back end, and shows where each differs from the CPU. */

import { type Outcome, plainError } from "../compiler/answers";
import { button, el, fill, hint, messageOf, table } from "../dom";
import { type GoTo, problemList } from "../editor/problems";
import type { Backend } from "../run/backend";
import { backends } from "../run/backends";
import { cpu } from "../run/cpu";
import type { Runner } from "../run/runner";
import { differences } from "./differences";

export class CompareSheet {
  private readonly findings = el("div", { className: "findings" });
  readonly element = el(
    "div",
    { className: "sheet" },
    el(
      "div",
      {},
      button("Run on every back end", () => this.compare()),
    ),
    this.findings,
  );

  constructor(
    private readonly runner: Runner,
    private readonly goTo: GoTo,
  ) {}

  clear(): void {
    fill(this.findings, hint("Each back end is compared with the CPU. Floats may differ by rounding and still agree."));
  }

  private compare(): void {
    this.runner.stop();
    void this.runner.withJob(async (job) => {
      const frame = this.runner.frame();
      const run = (backend: Backend): Promise<Outcome> =>
        backend
          .run({ ...job, check: false }, frame)
          .catch((error: unknown) => ({ diagnostics: [plainError(messageOf(error))], result: null }));
      const reference = await run(cpu);
      const others = (await backends).filter((backend) => backend !== cpu);
      const sections = await Promise.all(
        others.map(async (backend) => this.section(reference, backend, await run(backend))),
      );
      job.signal.throwIfAborted();
      fill(this.findings, ...(reference.result ? sections.flat() : this.failure(cpu, reference)));
    });
  }

  private failure({ name }: Backend, { diagnostics }: Outcome): HTMLElement[] {
    return [el("h3", {}, `${name} did not finish`), ...problemList(diagnostics, this.goTo)];
  }

  private section(reference: Outcome, backend: Backend, outcome: Outcome): HTMLElement[] {
    if (!reference.result || !outcome.result) return this.failure(backend, outcome);
    const { compared, differing, first } = differences(reference.result, outcome.result);
    const all = compared.toLocaleString("en");
    if (differing === 0)
      return [el("h3", { className: "good" }, `${backend.name} agrees with the CPU in all ${all} values`)];
    const heading = `${backend.name} differs from the CPU in ${differing.toLocaleString("en")} of ${all} values`;
    return [el("h3", { className: "warning" }, heading), table(["Where", cpu.name, backend.name], first)];
  }
}
