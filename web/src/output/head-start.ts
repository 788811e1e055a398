/** Does what can be done for a keystroke before it is needed: warms the compiler, and starts it before the editor draws. */

import type { Compiled, Request, SourceFile } from "../compiler/answers";
import { compiler } from "../compiler/client";

const WARM_UP_MS = 400;

function sameOptions(a: Request, b: Request): boolean {
  return JSON.stringify({ ...a, files: [] }) === JSON.stringify({ ...b, files: [] });
}

export class HeadStart {
  private last: Request | undefined;
  private edited = false;
  private begun: { request: Request; answer: Promise<Compiled> } | undefined;

  /** A browser optimises WebAssembly only once it is hot, so until the first edit this compiles made-up ones. */
  async warmUp(): Promise<void> {
    const end = performance.now() + WARM_UP_MS;
    for (let padding = " "; this.last && !this.edited && performance.now() < end; padding += " ") {
      const files = this.last.files.map(({ name, text }) => ({ name, text: text + padding }));
      await compiler.call("compile", { ...this.last, files });
    }
  }

  /** Guesses that the last request will be made again, with these files. */
  begin(files: SourceFile[]): void {
    this.edited = true;
    if (!this.last || !compiler.idle) return;
    const request = { ...this.last, files };
    this.begun = { request, answer: compiler.call("compile", request) };
    this.begun.answer.catch(() => undefined);
  }

  compile(request: Request): Promise<Compiled> {
    const { begun } = this;
    this.last = request;
    if (begun?.request.files !== request.files || !sameOptions(begun.request, request))
      return compiler.call("compile", request);
    this.begun = undefined;
    return begun.answer;
  }
}
