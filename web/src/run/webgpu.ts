/** The WebGPU back end. Its runner is a second wasm module, which is fetched at the first run. */

import type { GpuRun } from "../../gpu/pkg/slangpad_web_gpu";
import type { Outcome } from "../compiler/answers";
import type { Frame, RunResult } from "../compiler/launch";
import { type Backend, type Job, localBackend, type RunFrames, runWorker } from "./backend";

async function openRun(launch: unknown): Promise<GpuRun> {
  const runner = await import("../../gpu/pkg/slangpad_web_gpu");
  await runner.default();
  return runner.GpuRun.open(launch);
}

/** Opens one run at a time, so that the runner is loaded once. */
let opening: Promise<unknown> = Promise.resolve();

async function load({ request, signal, progress }: Job): Promise<RunFrames> {
  const started = performance.now();
  const { diagnostics, launch } = await runWorker.call("prepareWebGpu", request);
  if (!launch) return () => Promise.resolve({ diagnostics, result: null });
  const opened = opening.then(() => (signal.throwIfAborted(), openRun(launch)));
  opening = opened.catch(() => undefined);
  const run = await opened;
  let compile: number | null = performance.now() - started;

  // A run cannot be freed in the middle of a call.
  let pending: Promise<unknown> = Promise.resolve();
  const free = (): void => void pending.catch(() => undefined).then(() => run.free());
  if (signal.aborted) free();
  else signal.addEventListener("abort", free);

  const runFrames = async (frames: Frame[]): Promise<Outcome> => {
    const begun = performance.now();
    for (const [index, frame] of frames.entries()) {
      signal.throwIfAborted();
      await run.run(frame);
      progress("Running on WebGPU", (index + 1) / frames.length);
    }
    const ended = performance.now();
    const result: RunResult = await run.result();
    result.timings = { compile, kernel: ended - begun, download: performance.now() - ended };
    compile = null;
    return { diagnostics: [], result };
  };
  return (frames) => (pending = runFrames(frames));
}

/** Only the device knows all that it lacks, so this loads the program and runs no frame. */
async function accepts(job: Job): Promise<boolean> {
  const trial = new AbortController();
  try {
    const runFrames = await load({ ...job, signal: trial.signal });
    return (await runFrames([])).result !== null;
  } catch {
    return false;
  } finally {
    trial.abort();
  }
}

export async function webGpu(): Promise<Backend | undefined> {
  // Outside a secure context there is no `navigator.gpu` at all.
  const adapter = "gpu" in navigator && (await navigator.gpu.requestAdapter().catch(() => null));
  return adapter ? { ...localBackend("webgpu", "WebGPU", load), accepts } : undefined;
}
