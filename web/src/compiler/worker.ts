/** The worker's side: the wasm module's functions with their types. Its first message is the compiled module. */

import * as wasm from "../../playground/pkg/slangpad_web_playground";
import type {
  Compiled,
  Cursor,
  Flags,
  ForWebGpu,
  Outcome,
  Planned,
  Request,
  SignatureHelp,
  SymbolInfo,
} from "./answers";
import type { Frame, Thread } from "./launch";

let run: wasm.Run | undefined;

const api = {
  about: (): { version: string; targets: string[] } => ({ version: wasm.version(), targets: wasm.targets() }),
  readFlags: (command: string, files: string[]): Flags => wasm.readFlags(command, files),
  joinFlags: (args: string[]): string => wasm.joinFlags(args),
  compile: (request: Request): Compiled => wasm.compile(request),
  describe: (request: Request, cursor: Cursor): SymbolInfo[] => wasm.describe(request, cursor),
  complete: (request: Request, cursor: Cursor): SymbolInfo[] => wasm.complete(request, cursor),
  signatureHelp: (request: Request, cursor: Cursor): SignatureHelp => wasm.signatureHelp(request, cursor),
  plan: (request: Request): Planned => wasm.plan(request),
  prepareWebGpu: (request: Request): ForWebGpu => wasm.prepareWebGpu(request),
  leadUp: (frame: Frame): Frame[] => wasm.leadUp(frame),

  /** Compiles `request` again and again, for the browser to see which code is hot. */
  rehearse(request: Request, milliseconds: number): void {
    for (const end = performance.now() + milliseconds; performance.now() < end;) wasm.compile(request);
  },

  /** Replaces this worker's one run. */
  start(request: Request, choices: { check: boolean; trace?: Thread }): void {
    run?.free();
    run = new wasm.Run(request, choices);
  },
  /** Runs one slice, after beginning `frame` if there is one. `done` is missing once the frame has ended. */
  advance(frame?: Frame): { done: number | undefined; milliseconds: number } {
    const started = performance.now();
    if (frame) run?.begin(frame);
    return { done: run?.resume(), milliseconds: performance.now() - started };
  },
  outcome: (): Outcome => run?.outcome(),
};

export type Api = typeof api;
export type Reply = { value: unknown } | { failure: string };

export interface Call {
  name: keyof Api;
  args: unknown[];
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const ready = wasm.default({ module_or_path: module });
  self.onmessage = async ({ data: { name, args } }: MessageEvent<Call>) => {
    try {
      await ready;
      postMessage({ value: Reflect.apply(api[name], api, args) } satisfies Reply);
    } catch (error) {
      postMessage({ failure: String(error) } satisfies Reply);
    }
  };
};
