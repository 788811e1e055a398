/** Does what can be done for a keystroke before it is needed: warms the compiler, and starts it before the editor draws. */

import type { Compiled, Request, SourceFile } from "../compiler/answers";
import { compiler, CompilerClient } from "../compiler/client";

const WARM_UP_MS = 1500;

function same(a: Request, b: Request): boolean {
  const withoutText = (request: Request): string =>
    JSON.stringify({ ...request, files: request.files.map((file) => file.name) });
  return withoutText(a) === withoutText(b) && a.files.every((file, index) => file.text === b.files[index]?.text);
}

export class HeadStart {
  private last: Request | undefined;
  private begun: { request: Request; answer: Promise<Compiled> } | undefined;

  /**
   * A browser optimises WebAssembly only once it is hot, and then for every worker that has the module. So a worker
   * that no keystroke waits for compiles the open program for a while.
   */
  async warmUp(): Promise<void> {
    if (!this.last) return;
    const spare = new CompilerClient();
    await spare.call("rehearse", this.last, WARM_UP_MS);
    spare.close();
  }

  /** Guesses that the last request will be made again, with these files. */
  begin(files: SourceFile[]): void {
    if (!this.last || !compiler.idle) return;
    const request = { ...this.last, files };
    this.begun = { request, answer: compiler.call("compile", request) };
    this.begun.answer.catch(() => undefined);
  }

  compile(request: Request): Promise<Compiled> {
    const { begun } = this;
    this.last = request;
    if (!begun || !same(begun.request, request)) return compiler.call("compile", request);
    this.begun = undefined;
    return begun.answer;
  }
}
