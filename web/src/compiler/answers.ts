/** Requests and answers, as the wasm crate and the server serialise them. */

import type { Adjustable, Input, Kernel, RunResult, Settings } from "./launch.js";
import type { Reflection } from "./reflection.js";

export interface SourceFile {
  name: string;
  text: string;
}

export interface Request {
  /** Those that `args` names are compiled, or else the first. The rest can be imported and included. */
  files: SourceFile[];
  /** slangc's flags. */
  args: string[];
  reflection?: boolean;
  ir?: boolean;
  settings?: Settings;
}

/** Both count from 1, and columns count UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Location {
  file: string;
  start: Position;
  end: Position;
}

export interface SourceLine {
  file: string;
  line: number;
}

export interface Message {
  severity: "error" | "warning";
  code: string | null;
  message: string;
  location: Location | null;
  notes: { message: string; location: Location | null }[];
  help: string | null;
  rendered: string;
}

export interface Compiled {
  code: string;
  diagnostics: Message[];
  sourceMap: (SourceLine | null)[];
  entryPoints: { name: string; stage: string }[];
  reflection: Reflection | null;
  ir: { pass: string; text: string }[];
}

export interface Cursor {
  file: string;
  position: Position;
}

export interface SymbolInfo {
  name: string;
  kind: string;
  signature: string;
  parameters: string[];
  docs: string;
  location: Location | null;
}

export interface SignatureHelp {
  signatures: SymbolInfo[];
  argument: number;
}

export interface Flags {
  args: string[];
  target: string | null;
  error: string | null;
}

export interface Outline {
  inputs: Input[];
  adjustable: Adjustable[];
  kernels: Kernel[];
  draws: boolean;
  /** Whether it has vertex or fragment shaders, which only WebGPU runs. */
  rasterizes: boolean;
  /** Whether a frame can depend on the frames before it. */
  stateful: boolean;
}

export interface Planned {
  diagnostics: Message[];
  outline: Outline | null;
}

export interface ForWebGpu extends Pick<Compiled, "diagnostics" | "sourceMap"> {
  /** What the WebGPU runner opens. Missing after an error. */
  launch: { code: string } | null;
}

export interface KernelStatistics {
  name: string;
  milliseconds: number;
  registers: number;
  sharedBytes: number;
  localBytes: number;
  occupancy: number;
}

export interface TracedValue {
  line: SourceLine;
  name: string;
  value: string;
}

export interface Outcome {
  diagnostics: Message[];
  /** Missing if the program could not run to its end. */
  result: RunResult | null;
  trace?: TracedValue[];
  kernels?: KernelStatistics[];
}

/** An error that has no place in the source. */
export function plainError(message: string): Message {
  const rendered = `error: ${message}\n`;
  return { severity: "error", code: null, message, location: null, notes: [], help: null, rendered };
}

export function hasErrors(messages: Message[]): boolean {
  return messages.some((message) => message.severity === "error");
}
