/** A modal dialog, which Escape, its Close button or a click outside removes. */

import { button, type Child, el } from "../dom";

export function openDialog(title: string, ...contents: Child[]): HTMLDialogElement {
  // A second click, made while the first dialog's code was loading, must not stack another on it.
  document.querySelector("dialog")?.close();
  const dialog: HTMLDialogElement = el(
    "dialog",
    { ariaLabel: title, onclose: () => dialog.remove() },
    el(
      "header",
      {},
      el("h2", {}, title),
      button("Close", () => dialog.close(), { className: "quiet" }),
    ),
    el("div", { className: "sheet" }, ...contents),
  );
  dialog.onpointerdown = (event) => {
    if (event.target === dialog) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
