/** Syntax colouring. One C-like mode serves Slang and the shading targets; PTX and the IR share a simpler one. */

import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

function words(list: string): Record<string, boolean> {
  return Object.fromEntries(list.split(/\s+/).map((word) => [word, true]));
}

export const SLANG_KEYWORDS: string[] =
  `as associatedtype break case catch cbuffer const continue default defer discard do
  each else enum expand export extension extern for func get groupshared if implementing import in inout interface
  internal is let module namespace no_diff operator out override private property public return set sizeof static struct
  switch this throw throws try typealias typedef uniform using var void where while __include __init __subscript`.split(
    /\s+/,
  );

const TARGET_KEYWORDS =
  "class fn inline layout loop shared template typename __constant__ __device__ __global__ __shared__";

const TYPE =
  /^(?:(?:bool|u?int|float|double|half|short|long|char|unsigned|size_t)(?:\d+_t)?(?:\d(?:x\d)?)?|[iubd]?vec\d\w?|mat\d(?:x\d\w?)?|[fiu](?:16|32)|vector|matrix|array|[A-Z]\w*[a-z]\w*|[A-Z])\b(?!\s*\()/;

const base = clike({
  name: "slang",
  keywords: words(`${SLANG_KEYWORDS.join(" ")} ${TARGET_KEYWORDS}`),
  blockKeywords: words("case do else for if struct switch while"),
  atoms: words("true false none nullptr"),
});

function token(stream: StringStream, state: unknown): string | null {
  const style = base.token(stream, state);
  const word = stream.current();
  if (word === "#" && stream.match(/^\s*\w+/)) return "meta";
  if (style !== "variable") return style;
  if (/\[\s*[\w:]*$/.test(stream.string.slice(0, stream.start)) && /^\s*\[/.test(stream.string)) return "meta";
  if (TYPE.test(word) && !(/^[A-Z]/.test(word) && stream.peek() === "(")) return "type";
  return stream.peek() === "(" ? "variableName.function" : null;
}

export const cLike: Extension = StreamLanguage.define({ ...base, token });

export const assembly: Extension = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /"[^"]*"/, token: "string" },
      { regex: /\s*[a-z]\w*/, token: "keyword", sol: true },
      { regex: /\.\w+/, token: "type" },
      { regex: /-?\d[\w.]*/, token: "number" },
      { regex: /[%$@]?\w+/, token: null },
    ],
  }),
);

/** Gives tokens the classes that styles/code.css colours. */
export const colouring: Extension = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.keyword, class: "token-keyword" },
    { tag: tags.typeName, class: "token-type" },
    { tag: tags.function(tags.variableName), class: "token-function" },
    { tag: [tags.number, tags.atom], class: "token-number" },
    { tag: tags.string, class: "token-string" },
    { tag: tags.comment, class: "token-comment" },
    { tag: tags.meta, class: "token-meta" },
  ]),
);
