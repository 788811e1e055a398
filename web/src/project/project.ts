/** What a draft or a link holds. The schema checks whatever comes from storage or from an address. */

import * as v from "valibot";
import type { SourceFile } from "../compiler/answers";

/** The most source text, in bytes, that a link or a dropped file may hold. */
export const SIZE_LIMIT = 1 << 20;
export const FILE_LIMIT = 32;

const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1));
// JSON reads 1e999 as infinity but writes that as null, which would spoil the draft.
const numbers = v.record(v.string(), v.array(v.pipe(v.number(), v.finite())));
const pattern = v.union([v.picklist(["zeros", "ones", "index"]), v.object({ random: v.object({ seed: count }) })]);

const inputs = v.object({
  groups: v.optional(v.tuple([count, count, count])),
  canvas: v.optional(v.tuple([count, count])),
  buffers: v.optional(v.record(v.string(), v.object({ count, pattern }))),
  uniforms: v.optional(numbers),
});

const view = v.object({
  /** The open file's name. */
  file: v.optional(v.string(), ""),
  /** What each output pane shows: a target, alone or with `/reflection` or `/ir` after it. */
  outputs: v.optional(v.pipe(v.array(v.string()), v.minLength(1), v.maxLength(2)), ["cuda"]),
  results: v.optional(v.picklist(["result", "inputs", "trace", "compare"]), "result"),
});

export const projectSchema = v.object({
  files: v.pipe(
    v.array(v.object({ name: v.pipe(v.string(), v.nonEmpty()), text: v.string() })),
    v.minLength(1),
    v.maxLength(FILE_LIMIT, `more than ${FILE_LIMIT} files`),
    v.check((files) => new Set(files.map((file) => file.name)).size === files.length, "two files have one name"),
  ),
  flags: v.optional(v.string(), ""),
  /** Empty for all entry points. */
  entry: v.optional(v.string(), ""),
  backend: v.optional(v.string(), "auto"),
  inputs: v.optional(inputs, {}),
  /** Sliders and colour pickers, by name. */
  controls: v.optional(numbers, {}),
  view: v.optional(view, {}),
  /** The version of the compiler that made a link. */
  compiler: v.optional(v.string()),
});

export type Project = v.InferOutput<typeof projectSchema>;
export type Inputs = Project["inputs"];
export type View = Project["view"];

/** Checks a project and fills in its defaults. Text is stored as the editor holds it: no BOM, and LF line ends. */
export function parseProject(data: unknown): Project {
  const result = v.safeParse(projectSchema, data);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`It does not hold a project (${v.getDotPath(issue) ?? "contents"}: ${issue.message}).`);
  }
  return { ...result.output, files: result.output.files.map(({ name, text }) => ({ name, text: plainText(text) })) };
}

export function plainText(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
}

export function singleFile(text: string): Project {
  return parseProject({ files: [{ name: "main.slang", text }] });
}

/** The file that the editor shows. */
export function openFile({ files, view }: Project): SourceFile {
  return files.find((file) => file.name === view.file) ?? files[0] ?? { name: "", text: "" };
}

/** A project's opening comment, or else the title of the lesson that it began as, or else the name of a kernel. */
export function titleOf({ files }: Project, origin?: { section: string; title: string }): string {
  const text = files[0]?.text ?? "";
  const lesson = origin?.section === "lessons" ? origin.title : undefined;
  const title = /^\/\/+ +(.+)/.exec(text)?.[1] ?? lesson ?? /numthreads[^{]{0,300}?\bvoid\s+(\w+)/.exec(text)?.[1];
  return title?.slice(0, 80) ?? files[0]?.name ?? "";
}
