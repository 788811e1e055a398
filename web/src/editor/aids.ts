/** The parts of the editor that the first screen does without: completion, bracket closing, search and underlines. */

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export { setDiagnostics } from "@codemirror/lint";

export const reading: Extension = keymap.of(searchKeymap);

export function writing(completions: CompletionSource, delay: number): Extension {
  return [
    autocompletion({
      override: [completions],
      icons: false,
      activateOnTypingDelay: delay,
      maxRenderedOptions: 24,
    }),
    closeBrackets(),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...lintKeymap]),
    reading,
  ];
}
