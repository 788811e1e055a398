/** The strip under the header, for what the user must know and no pane can say. */

import { byId } from "../dom";

byId("notice-close").onclick = () => notify("");

/** An empty message hides the strip. */
export function notify(message: string): void {
  byId("notice-text").textContent = message;
  byId("notice").hidden = !message;
}
