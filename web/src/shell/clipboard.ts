/** A button that copies text and says so. */

import { button, messageOf } from "../dom";
import { notify } from "./notice";

export function copyButton(label: string, text: () => string | Promise<string>, className = ""): HTMLButtonElement {
  const copy = async (): Promise<void> => {
    try {
      // Safari allows a write only within the click, so the text goes in as a promise.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": Promise.resolve(text()) })]);
      element.textContent = "Copied";
      setTimeout(() => (element.textContent = label), 1500);
    } catch (error) {
      notify(`Nothing was copied. ${messageOf(error)}`);
    }
  };
  const element = button(label, () => void copy(), { className });
  return element;
}
