/** The package's API: the translator's exports, with their types. */

import * as wasm from "../pkg/slangpad_web.js";
import type { Compiled, Cursor, Request, SignatureHelp, SymbolInfo } from "../src/compiler/answers.js";

export type {
  Compiled,
  Cursor,
  Location,
  Message,
  Position,
  Request,
  SignatureHelp,
  SourceFile,
  SourceLine,
  SymbolInfo,
} from "../src/compiler/answers.js";
export type { Reflection } from "../src/compiler/reflection.js";

/** A fault in a program is among the answer's diagnostics. Only a malformed request throws. */
export interface Compiler {
  version: string;
  /** The values that `-target` takes. */
  targets: string[];
  compile(request: Request): Compiled;
  /** What the name at the cursor means, and where it is declared. */
  describe(request: Request, cursor: Cursor): SymbolInfo[];
  complete(request: Request, cursor: Cursor): SymbolInfo[];
  signatureHelp(request: Request, cursor: Cursor): SignatureHelp;
}

/** The module must have been instantiated. */
export function compiler(): Compiler {
  const { compile, describe, complete, signatureHelp } = wasm;
  return { version: wasm.version(), targets: wasm.targets(), compile, describe, complete, signatureHelp };
}
