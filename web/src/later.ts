/** Loads the parts of the page that the first screen does not need. */

import { messageOf } from "./dom";
import { notify } from "./shell/notice";

/** Resolved once the compiler has answered, or the user has begun to work. */
export const firstScreen: PromiseWithResolvers<void> = Promise.withResolvers();

export function later<Part>(load: () => Promise<Part>, use: (part: Part) => void): void {
  firstScreen.promise
    .then(load)
    .then(use, (error: unknown) => notify(`A part of the page did not load. Reload it. (${messageOf(error)})`));
}
