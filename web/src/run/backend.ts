/** What every back end offers the page. To add one, implement `Backend` and list it in backends.ts. */

import type { Outcome, Request } from "../compiler/answers";
import { CompilerClient } from "../compiler/client";
import type { Frame, Thread } from "../compiler/launch";

/** Plans and CPU runs have a worker of their own, so that they never delay a keystroke. */
export const runWorker = new CompilerClient();

export interface Job {
  request: Request;
  /** Whether a frame can depend on the frames before it. */
  stateful: boolean;
  /** For a back end that has the checker. */
  check: boolean;
  /** Whether the user has turned checks off, which on a GPU drops the bounds checks to time the bare kernel. */
  unguarded: boolean;
  trace?: Thread;
  signal: AbortSignal;
  /** `done` is a share from 0 to 1, where that is known. */
  progress(text: string, done?: number): void;
}

export interface Backend {
  /** As `slangpad run --backend` spells it. */
  id: string;
  name: string;
  /** Whether it can run the program at all. Without this, it is taken to. */
  accepts?(job: Job): Promise<boolean>;
  /** Runs a program from its first frame to `frame`. */
  run(job: Job, frame: Frame): Promise<Outcome>;
  /** Loads a program, and gives a function that runs its next frame. Only a back end that can animate has this. */
  open?(job: Job): Promise<(frame: Frame) => Promise<Outcome>>;
}

/** Runs some more frames of a program that has been loaded. */
export type RunFrames = (frames: Frame[]) => Promise<Outcome>;

/** A back end in this browser, which keeps a program's resources between frames. */
export function localBackend(id: string, name: string, load: (job: Job) => Promise<RunFrames>): Backend {
  return {
    id,
    name,
    async run(job, frame) {
      const frames = job.stateful ? await runWorker.call("leadUp", frame) : [frame];
      return (await load(job))(frames);
    },
    async open(job) {
      const runFrames = await load(job);
      return (frame) => runFrames([frame]);
    },
  };
}
