// Times the built page in headless Chromium: load to first output, and keystroke to new output.
// Run `scripts/build-page`, then `CHROMIUM=/path/to/chromium node bench/page.mjs [PART OF A ROW'S NAME]`.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const EXAMPLE = "pictures/still-life";
/** The browser is busy with itself for a moment after it starts. */
const START_UP_MS = 2000;
const KEYS = 200;
/** A quick typist's pace: ten keys a second. */
const HALF_KEY_MS = 50;
/** A reader takes a moment before the first edit. */
const READING_MS = 3000;

const text = readFileSync(`examples/${EXAMPLE}.slang`, "utf8");
/** The editor has as much to do with this, and the compiler next to nothing. */
const skipped = `[numthreads(1, 1, 1)] void nothing() {}\n#if 0\n${text}#endif\n`;
const link = (target, source = text) => {
  const project = { files: [{ name: "main.slang", text: source }], view: { outputs: [target] } };
  return `#v1=${deflateSync(JSON.stringify(project)).toString("base64url")}`;
};

/** Each of these keys gives other code, on a line that the output pane shows. */
const number = Array.from({ length: KEYS }, (_, key) => (key % 2 ? "Backspace" : String(1 + (key % 9))));
/** Most of these give an error, and many open the completions or a signature. */
const statements = [
  "Enter",
  ..."float sway = 0.1 * sin(time + size.y);",
  "Enter",
  ..."angle += max(sway, pixel.x / size.x);",
];

const rows = [
  ["a number, to CUDA", link("cuda"), READING_MS, number],
  ["a number, to HLSL", link("hlsl"), READING_MS, number],
  ["a number, to GLSL", link("glsl"), READING_MS, number],
  ["new statements, to CUDA", link("cuda"), READING_MS, statements],
  ["a number, from the first output on", link("cuda"), 0, number],
  ["a number, while the CPU redraws the picture", `#example=${EXAMPLE}`, READING_MS, number],
  ["a number, with all of it inside #if 0", link("cuda", skipped), READING_MS, number],
];

function report(what, times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length}`);
}

/** Runs in the page. A key's time ends once the page has put in place the answer to a compile begun after it. */
function instrument() {
  const first = Promise.withResolvers();
  const waiting = [];
  Object.assign(window, { firstOutput: first.promise, times: [], waiting });
  addEventListener("keydown", ({ timeStamp }) => waiting.push(timeStamp), true);
  window.Worker = class extends Worker {
    postMessage(message) {
      const posted = performance.now();
      // This listener follows the page's own, and so all the promises that that one resolves.
      const note = () => {
        first.resolve(performance.now());
        while (waiting[0] <= posted) window.times.push(performance.now() - waiting.shift());
      };
      if (message.name === "compile") this.addEventListener("message", note, { once: true });
      super.postMessage(message);
    }
  };
}

const site = await preview({ configFile: false, preview: { host: "127.0.0.1", port: 0 } });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
// Unlike a keyboard, this script needs a core, and must not take one from the browser.
setPriority(constants.priority.PRIORITY_LOW);
await sleep(START_UP_MS);
const loads = [];
for (const [name, address, pause, keys] of rows.filter(([row]) => row.includes(process.argv[2] ?? ""))) {
  // Each page has a new profile, and so nothing that the browser has compiled before.
  const page = await browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 900 } });
  await page.addInitScript(instrument);
  await page.goto(site.resolvedUrls.local[0] + address);
  loads.push(await page.evaluate(() => window.firstOutput));
  const source = page.getByRole("textbox", { name: "Slang source" });
  await source.press("Control+End");
  await source.locator(".cm-line", { hasText: "float angle =" }).click();
  await page.keyboard.press("End");
  if (keys === number) for (const _ of " * time);") await page.keyboard.press("ArrowLeft");
  await sleep(pause);
  await page.evaluate(() => (window.times.length = window.waiting.length = 0));
  for (const key of keys) {
    await page.keyboard.press(key, { delay: HALF_KEY_MS });
    await sleep(HALF_KEY_MS);
  }
  const problems = await page.locator("#problems").textContent();
  if (problems) throw new Error(`the edits did not end in a sound program: ${problems}\n${await source.innerText()}`);
  report(`${text.trimEnd().split("\n").length} lines, ${name}`, await page.evaluate(() => window.times));
  await page.close();
}
report("first visit to first output", loads);

for (const name of readdirSync("dist/assets").filter((file) => file.endsWith(".br"))) {
  console.log(`${name}: ${Math.round(statSync(`dist/assets/${name}`).size / 1000)} KB`);
}
await browser.close();
await site.close();
