/** The package's entry for browsers and bundlers. The wasm is fetched from beside the script. */

import init from "../pkg/slangpad_web.js";
import { type Compiler, compiler } from "./compiler.js";

export type * from "./compiler.js";

let loading: Promise<Compiler> | undefined;

/** Loads the compiler. Every call gives the same one, and a call after a failed download tries again. */
export function load(): Promise<Compiler> {
  return (loading ??= init().then(compiler, (error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
