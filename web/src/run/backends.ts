/** The back ends that can be had here, and the choice among them. */

import { runOnGpu, serverInfo } from "../server";
import type { Backend } from "./backend";
import { cpu } from "./cpu";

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
export const backends: Promise<Backend[]> = Promise.all([cuda(), cpu]).then((all) =>
  all.filter((one) => one !== undefined),
);

/** The back end that `wanted` names if it is here; otherwise the best, which for an animation is one that can play it. */
export async function chooseBackend(wanted: string, animated: boolean): Promise<Backend> {
  const all = await backends;
  return all.find(({ id }) => id === wanted) ?? all.find((backend) => !animated || backend.open) ?? cpu;
}
