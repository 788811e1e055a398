/** The HTTP API, where there is one. Addresses are relative, so the page works under any path. */

import type { Compiled, KernelStatistics, Message, Outcome, Request } from "./compiler/answers";
import type { Frame, Image, OutputBuffer, RunResult } from "./compiler/launch";
import { store, stored } from "./project/storage";

const LINES = "application/x-ndjson";

export interface ServerInfo {
  nvrtc: { version: string } | null;
  nvrtcProblem: string | null;
  gpu: { name: string } | null;
}

/** Bytes travel as base64. */
interface RunAnswer extends Omit<RunResult, "buffers" | "image"> {
  completed: boolean;
  diagnostics: Message[];
  kernels: KernelStatistics[];
  buffers: (Omit<OutputBuffer, "bytes"> & { bytes: string })[];
  image: (Omit<Image, "pixels"> & { pixels: string }) | null;
}

/** `undefined` where the page is static files, or offline. */
export const serverInfo: Promise<ServerInfo | undefined> = fetch("api/info", { signal: AbortSignal.timeout(10_000) })
  .then((response) => (response.ok ? (response.json() as Promise<ServerInfo>) : undefined))
  .catch(() => undefined);

/** Posts `body` if there is one. Asks the user for the access token if the server wants it. */
async function ask(path: string, body?: object, accept = "application/json", signal?: AbortSignal): Promise<Response> {
  const json = JSON.stringify(body, (_, value: unknown) => (value instanceof Uint8Array ? [...value] : value));
  for (let token = stored("token"); ; store("token", token)) {
    const headers = { accept, "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", body: json, headers, signal }).catch(
      (cause: unknown) => {
        throw new Error("The server cannot be reached.", { cause });
      },
    );
    if (response.ok) return response;
    token = response.status === 401 ? prompt("This server needs an access token:") : null;
    if (!token) throw new Error(await refusal(response));
  }
}

async function refusal(response: Response): Promise<string> {
  const { error = `it answered ${response.status}` } = (await response.json().catch(() => ({}))) as { error?: string };
  const wait = response.headers.get("retry-after");
  return `The server refused: ${error}.${wait ? ` Try again in ${wait} s.` : ""}`;
}

/** Submits a job and reports its place in the queue until it is answered. Aborting cancels it on the server. */
async function submit<Answer>(
  path: string,
  job: object,
  signal: AbortSignal,
  queued?: (place: number) => void,
): Promise<Answer> {
  const reader = (await ask(path, job, LINES, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const { place, answer, error } = JSON.parse(line) as { place?: number; answer?: Answer; error?: string };
      if (answer) return answer;
      if (error) throw new Error(`The server refused: ${error}.`);
      queued?.(place ?? 0);
    }
  }
  throw new Error("The server closed the connection before it answered.");
}

export function compileToPtx(request: Request, signal: AbortSignal): Promise<Compiled> {
  return submit("ptx", request, signal);
}

export async function runOnGpu(
  job: Request & { frame: Frame; checks: boolean },
  signal: AbortSignal,
  queued: (place: number) => void,
): Promise<Outcome> {
  const answer = await submit<RunAnswer>("run", { ...job, backend: "cuda", raw: true }, signal, queued);
  const buffers = answer.buffers.map((buffer) => ({ ...buffer, bytes: Uint8Array.fromBase64(buffer.bytes) }));
  const image = answer.image && { ...answer.image, pixels: Uint8Array.fromBase64(answer.image.pixels) };
  const result = answer.completed ? { ...answer, buffers, image } : null;
  return { diagnostics: answer.diagnostics, kernels: answer.kernels, result };
}

export async function createShortLink(project: object): Promise<string> {
  return ((await (await ask("links", project)).json()) as { id: string }).id;
}

export async function loadShortLink(id: string): Promise<unknown> {
  return (await ask(`links/${encodeURIComponent(id)}`)).json();
}
