/** The package's entry in Node, whose `fetch` cannot read a file. */

import { readFile } from "node:fs/promises";
import init from "../pkg/slangpad_web.js";
import { type Compiler, compiler } from "./compiler.js";

export type * from "./compiler.js";

let loading: Promise<Compiler> | undefined;

/** Loads the compiler. Every call gives the same one. */
export function load(): Promise<Compiler> {
  const address = new URL("../pkg/slangpad_web_bg.wasm", import.meta.url);
  return (loading ??= init({ module_or_path: readFile(address) }).then(compiler));
}
