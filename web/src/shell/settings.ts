/** Preferences that belong to the browser, not to a project. */

import { type Choices, el, select, table } from "../dom";
import { store, stored } from "../project/storage";
import { openDialog } from "./dialog";

const PREFERENCES: { key: string; label: string; choices: Choices<string> }[] = [
  {
    key: "theme",
    label: "Theme",
    choices: [
      ["system", "As the system"],
      ["light", "Light"],
      ["dark", "Dark"],
    ],
  },
  {
    key: "size",
    label: "Text size",
    choices: [
      ["normal", "Normal"],
      ["large", "Large"],
      ["projector", "Projector"],
    ],
  },
];

const KEYS = [
  ["Ctrl+Enter", "Run"],
  ["Ctrl+S", "Share"],
  ["Ctrl+Space", "Complete"],
  ["F12 or Ctrl+click", "Go to the definition"],
  ["F8", "Go to the next problem"],
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+/", "Comment out"],
  ["Escape, then Tab", "Leave the editor"],
];

const chosen = document.documentElement.dataset;

/** An address may choose, as an embedded page does; otherwise the last choice holds. */
export function applyPreferences(): void {
  const query = new URLSearchParams(location.search);
  for (const { key } of PREFERENCES) chosen[key] = query.get(key) ?? stored(key) ?? "";
}

export function openSettings(): void {
  const rows = PREFERENCES.flatMap(({ key, label, choices }) => {
    const menu = select(label, choices, chosen[key] ?? "", (value) => store(key, (chosen[key] = value)));
    return [el("span", {}, label), el("span", {}, menu)];
  });
  openDialog("Settings", el("div", { className: "fields" }, ...rows), table(["Keys (⌘ on a Mac)", ""], KEYS));
}
