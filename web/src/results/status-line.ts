/** The line under the results: progress while a job runs, and then which back end ran and how long it took. */

import { hasErrors, type Outcome } from "../compiler/answers";
import { byId } from "../dom";
import type { Backend } from "../run/backend";
import { milliseconds } from "./result-sheet";

/** A job or a frame that is quicker than this shows no progress, which would only flicker. */
const PATIENCE_MS = 300;

export class StatusLine {
  private readonly text = byId("status");
  private readonly bar = byId<HTMLProgressElement>("progress");
  private summary = "";
  private quietUntil = 0;

  clear(): void {
    this.settle("");
  }

  busy(activity: "working" | "playing" | undefined): void {
    byId("stop").hidden = !activity;
    byId("results").ariaBusy = String(activity === "working");
    this.settle(!activity && !this.bar.hidden && !this.summary ? "Stopped" : this.summary);
  }

  /** A job that cannot say how far it has got is waiting on a server, and says so at once. */
  progress(text: string, done?: number): void {
    if (done !== undefined && performance.now() < this.quietUntil) return;
    this.bar.hidden = false;
    if (done === undefined) this.bar.removeAttribute("value");
    else this.bar.value = done;
    this.text.textContent = text;
  }

  outdated(): void {
    this.settle("The program has changed since this run.");
  }

  finished({ result, diagnostics }: Outcome, backend: Backend | undefined, checked: boolean, frame?: number): void {
    if (!backend) return this.settle("The program did not run.");
    if (!result) return this.settle(`Failed on ${backend.name}`);
    const timings = Object.entries(result.timings).flatMap(([stage, time]) =>
      typeof time === "number" ? `${stage} ${milliseconds(time)}` : [],
    );
    const verdict = checked && !hasErrors(diagnostics) && "the checker found nothing";
    this.settle(
      [`Ran on ${backend.name}`, frame !== undefined && `frame ${frame}`, ...timings, verdict]
        .filter(Boolean)
        .join(" · "),
    );
  }

  private settle(summary: string): void {
    this.text.textContent = this.summary = summary;
    this.bar.hidden = true;
    this.quietUntil = performance.now() + PATIENCE_MS;
  }
}
