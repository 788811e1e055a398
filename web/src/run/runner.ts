/**
 * Runs the open project: once, or frame after frame. One job is alive at a time, and starting one stops the last.
 * Nothing here reaches a GPU or the network until the user has pressed Run.
 */

import { type Outcome, type Outline, plainError } from "../compiler/answers";
import type { Frame, PictureInput } from "../compiler/launch";
import { requestOf } from "../compiler/request";
import { messageOf } from "../dom";
import type { Workspace } from "../project/workspace";
import { assetsFor, loadAsset, missingAssets } from "./assets";
import { type Backend, type Job, runWorker } from "./backend";
import { chooseBackend } from "./backends";
import { cpu } from "./cpu";

/**
 * After an edit, a picture waits as long as its last frame took, within these bounds: the new code is shown first, and
 * a slow picture is not begun again at every key.
 */
const SHORTEST_WAIT_MS = 30;
const LONGEST_WAIT_MS = 300;

export interface RunView {
  planned(outline: Outline): void;
  /** `undefined` when no job is running. */
  busy(activity: "working" | "playing" | undefined): void;
  progress: Job["progress"];
  /** Resolves when the user agrees to fetch these addresses. */
  askToLoad(urls: string[], signal: AbortSignal): Promise<void>;
  /** `backend` is missing if the program never reached one. */
  show(outcome: Outcome, backend?: Backend, checked?: boolean): void;
  takeInput(): PictureInput;
}

export function isAnimated({ inputs, draws, stateful }: Outline): boolean {
  return (
    (draws && stateful) ||
    inputs.some(({ source }) => typeof source === "string" || "key" in source || "camera" in source)
  );
}

export class Runner {
  /** The frame that was shown last, or that the user has chosen. */
  clock = { index: 0, time: 0 };
  /** Whether to use the checker. Unless the user says, it is on for all but pictures, which it would slow. */
  check: boolean | undefined;
  /** The last run, if it was in this browser and so can follow the edits. */
  private live: { backend: Backend; playing: boolean; draws: boolean } | undefined;
  private jobs = new AbortController();
  private frameMilliseconds = LONGEST_WAIT_MS;

  constructor(
    private readonly workspace: Workspace,
    private readonly view: RunView,
  ) {}

  get playing(): boolean {
    return this.live?.playing ?? false;
  }

  /** Forgets the last project's run. */
  reset(): void {
    this.stop();
    this.live = this.check = undefined;
    this.clock = { index: 0, time: 0 };
  }

  stop(): void {
    this.jobs.abort();
    if (this.live) this.live.playing = false;
    this.view.busy(undefined);
  }

  /** Runs from the start on the chosen back end. One that cannot animate gives the frame on the clock. */
  run(): Promise<void> {
    return this.withJob(async (job, outline) => {
      const backend = await chooseBackend(this.workspace.project.backend, job, outline.rasterizes, isAnimated(outline));
      job.signal.throwIfAborted();
      if (backend.open) this.clock = { index: 0, time: 0 };
      await this.present(job, outline, backend, true);
    });
  }

  /** Shows the first frame, on the CPU. */
  preview(): Promise<void> {
    return this.withJob((job, outline) => this.present(job, outline, cpu, false));
  }

  /** Runs again after a change, where that is local and was asked for before. Says whether it does. */
  refresh(edited: boolean): boolean {
    const { live } = this;
    if (!live || (edited && !live.playing && !live.draws)) return false;
    const wait = edited ? Math.min(Math.max(this.frameMilliseconds, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) : 0;
    const again = (job: Job, outline: Outline): Promise<void> => {
      if (outline.stateful) this.clock = { index: 0, time: 0 };
      return this.present(job, outline, live.backend, live.playing);
    };
    void this.withJob(again, true, wait);
    return true;
  }

  frame(): Frame {
    return { ...this.clock, ...this.view.takeInput(), controls: this.workspace.project.controls };
  }

  /** Stops the last job, plans a new one and hands it to `task`. With `quiet`, a program with errors changes nothing. */
  async withJob(task: (job: Job, outline: Outline) => Promise<void>, quiet = false, wait = 0): Promise<void> {
    this.jobs.abort();
    const { signal } = (this.jobs = new AbortController());
    this.view.busy(quiet && this.playing ? "playing" : "working");
    try {
      if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
      signal.throwIfAborted();
      const request = await requestOf(this.workspace.project);
      const { outline, diagnostics } = await runWorker.call("plan", request);
      signal.throwIfAborted();
      if (!outline) return quiet ? undefined : this.view.show({ diagnostics, result: null });
      this.view.planned(outline);

      const missing = missingAssets(outline);
      if (missing.length > 0)
        await this.view.askToLoad(
          missing.map(({ url }) => url),
          signal,
        );
      await Promise.all(missing.map((asset) => loadAsset(asset, signal)));
      request.settings = { ...request.settings, assets: assetsFor(outline) };

      const progress: Job["progress"] = (...state) => !signal.aborted && this.view.progress(...state);
      await task(
        {
          request,
          stateful: outline.stateful,
          check: this.check ?? !outline.draws,
          unguarded: this.check === false,
          signal,
          progress,
        },
        outline,
      );
    } catch (error) {
      if (!signal.aborted && !quiet) this.view.show({ diagnostics: [plainError(messageOf(error))], result: null });
    } finally {
      if (!signal.aborted) this.view.busy(undefined);
    }
  }

  private async present(job: Job, outline: Outline, backend: Backend, play: boolean): Promise<void> {
    job.signal.throwIfAborted();
    const playing = play && isAnimated(outline);
    this.live = backend.open && { backend, playing, draws: outline.draws };
    const show = (outcome: Outcome): void => {
      job.signal.throwIfAborted();
      this.frameMilliseconds = outcome.result?.timings.kernel ?? 0;
      this.view.show(outcome, backend, job.check && backend === cpu);
    };
    if (!playing || !backend.open) return show(await backend.run(job, this.frame()));

    const runFrame = await backend.open(job);
    job.signal.throwIfAborted();
    this.view.busy("playing");
    const origin = performance.now() - 1000 * this.clock.time;
    for (let next = this.clock; ; next = { index: next.index + 1, time: (performance.now() - origin) / 1000 }) {
      const [outcome] = await Promise.all([runFrame({ ...this.frame(), ...next }), new Promise(requestAnimationFrame)]);
      job.signal.throwIfAborted();
      this.clock = next;
      show(outcome);
      if (!outcome.result) return;
    }
  }
}
