/** The back ends that can be had here, and the choice among them. */

import { runOnGpu, serverInfo } from "../server";
import type { Backend, Job } from "./backend";
import { cpu } from "./cpu";
import { webGpu } from "./webgpu";

async function cuda(): Promise<Backend | undefined> {
  const info = await serverInfo;
  if (!info?.gpu || !info.nvrtc) return undefined;
  const name = `CUDA (${info.gpu.name})`;
  return {
    id: "cuda",
    name,
    run: ({ request, unguarded, signal, progress }, frame) =>
      runOnGpu({ ...request, frame, checks: !unguarded }, signal, (place) =>
        progress(place > 0 ? `Number ${place} in the queue` : `Running on ${name}`),
      ),
  };
}

/** Best first. The CPU is always there, and last. */
export const backends: Promise<Backend[]> = Promise.all([cuda(), webGpu(), cpu]).then((all) =>
  all.filter((one) => one !== undefined),
);

/** The back end that `wanted` names if it is here; otherwise the best that takes the program and can play it. */
export async function chooseBackend(
  wanted: string,
  job: Job,
  rasterizes: boolean,
  animated: boolean,
): Promise<Backend> {
  const all = await backends;
  if (rasterizes && !all.some(({ id }) => id === "webgpu"))
    throw new Error(
      "Only WebGPU draws with vertex and fragment shaders, and this browser offers none. It needs HTTPS or localhost, and a supported GPU.",
    );
  const named = all.find(({ id }) => id === wanted) ?? all.find(({ id }) => rasterizes && id === "webgpu");
  if (named) return named;
  for (const backend of all) {
    if ((!animated || backend.open) && ((await backend.accepts?.(job)) ?? true)) return backend;
  }
  return cpu;
}
