/** The CPU back end: the interpreter, in a worker of its own. It runs in slices, so a job stops between two. */

import type { Frame } from "../compiler/launch";
import { type Backend, type Job, localBackend, type RunFrames, runWorker } from "./backend";

/** The worker holds one program, so a caller aborts its last job before it starts another. */
async function load({ request, check, trace, signal, progress }: Job): Promise<RunFrames> {
  signal.throwIfAborted();
  await runWorker.call("start", request, { check, trace });
  return async (frames) => {
    let kernel = 0;
    for (const [index, frame] of frames.entries()) {
      for (let beginning: Frame | undefined = frame; ; beginning = undefined) {
        signal.throwIfAborted();
        const { done, milliseconds } = await runWorker.call("advance", beginning);
        kernel += milliseconds;
        progress("Running on the CPU", (index + (done ?? 1)) / frames.length);
        if (done === undefined) break;
      }
    }
    signal.throwIfAborted();
    const outcome = await runWorker.call("outcome");
    if (outcome.result) outcome.result.timings.kernel = kernel;
    return outcome;
  };
}

export const cpu: Backend = localBackend("cpu", "CPU", load);
