/**
 * Calls the compiler in a worker, one call at a time. A worker holds no text of the user's, so one that crashes or
 * hangs is thrown away, and only that call fails.
 */

import wasmAddress from "../../playground/pkg/slangpad_web_playground_bg.wasm?url";
import type { Api, Call, Reply } from "./worker";

const DEADLINE_SECONDS = 30;

let module: Promise<WebAssembly.Module> | undefined;

/** Downloads and compiles the wasm once for all workers. A failed download is tried again at the next call. */
function compiledModule(): Promise<WebAssembly.Module> {
  return (module ??= WebAssembly.compileStreaming(fetch(wasmAddress)).catch((cause: unknown) => {
    module = undefined;
    throw new Error(`The compiler could not be loaded (${String(cause)}).`, { cause });
  }));
}

export class CompilerClient {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private unanswered = 0;

  /** Whether a call would reach the worker at once. */
  get idle(): boolean {
    return this.unanswered === 0;
  }

  call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Promise<ReturnType<Api[Name]>> {
    const answer = this.idle ? this.send({ name, args }) : this.queue.then(() => this.send({ name, args }));
    this.unanswered++;
    this.queue = answer.catch(() => undefined).then(() => this.unanswered--);
    return answer as Promise<ReturnType<Api[Name]>>;
  }

  /** Frees the worker and its memory. Every call must have been answered. */
  close(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private async send(call: Call): Promise<unknown> {
    const fresh = !this.worker;
    const worker = this.worker ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    let deadline = 0;
    try {
      const replied = new Promise<Reply>((resolve) => {
        worker.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
        worker.onerror = () => resolve({ failure: "its worker did not start" });
      });
      if (fresh) worker.postMessage(await compiledModule());
      worker.postMessage(call);
      const late = new Promise<Reply>((resolve) => {
        deadline = setTimeout(resolve, 1000 * DEADLINE_SECONDS, { failure: `no answer in ${DEADLINE_SECONDS} s` });
      });
      const reply = await Promise.race([replied, late]);
      if ("failure" in reply) {
        throw new Error(`The compiler crashed (${reply.failure}) and was restarted. This is a bug in slangpad.`);
      }
      this.worker = worker;
      return reply.value;
    } catch (error) {
      worker.terminate();
      this.worker = undefined;
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }
}

/** The worker that answers the editor. Runs have their own, so that they never delay a keystroke. */
export const compiler = new CompilerClient();
