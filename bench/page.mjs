// Times the built page in headless Chromium: load to first output, and keystroke to new output.
// Run `scripts/build-page`, then `CHROMIUM=/path/to/chromium node bench/page.mjs`.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const example = readFileSync("examples/pictures/dusk.slang", "utf8");
const helper = (n) =>
  `float wave${n}(float x)\n{\n    float y = sin(x * ${n}.5) + noise(x);\n    return y * y + ${n ? `wave${n - 1}(y)` : "x"};\n}\n\n`;
const helpers = Array.from({ length: 37 }, (_, n) => helper(n)).join("");
const text = `#define SEED 1000\n${example.replace("float3 sky(", `${helpers}float3 sky(`).replace("sunHeight))", "sunHeight + wave36(SEED)))")}`;
const link = `#v1=${deflateSync(JSON.stringify({ files: [{ name: "main.slang", text }] })).toString("base64url")}`;

function report(what, times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length}`);
}

/** Runs in the page: `shown` resolves to the time from the last key to the moment its code is in the output pane. */
function instrument() {
  let [pressed, answer] = [0, Promise.withResolvers()];
  window.shown = answer.promise;
  const press = ({ timeStamp }) => {
    [pressed, answer] = [timeStamp, Promise.withResolvers()];
    window.shown = answer.promise;
  };
  addEventListener("keydown", press, true);
  // Added at the first call, this listener follows the page's own, and so all the promises that that one resolves.
  const note = ({ data }) => data.value?.code && answer.resolve(performance.now() - pressed);
  window.Worker = class extends Worker {
    postMessage(message) {
      this.addEventListener("message", note);
      super.postMessage(message);
    }
  };
}

const site = await preview({ configFile: false, preview: { host: "127.0.0.1", port: 0 } });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const loads = [];
let page;
for (let visit = 0; visit < 5; visit++) {
  await page?.close();
  page = await browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 900 } });
  await page.addInitScript(instrument);
  await page.goto(site.resolvedUrls.local[0] + link);
  loads.push(await page.evaluate(() => window.shown));
}
report("first visit to first output", loads);

// A reader takes a moment before the first edit.
await page.waitForTimeout(2000);
await page.locator(".cm-line", { hasText: "#define SEED" }).click();
await page.keyboard.press("End");
const edits = [];
for (let key = 0; key < 200; key++) {
  // A quick typist's pace: about ten keys a second.
  await page.keyboard.press(key % 2 ? "Backspace" : String(key % 9), { delay: 50 });
  edits.push(await page.evaluate(() => window.shown));
  await page.waitForTimeout(50);
}
report(`keystroke to new CUDA, ${text.split("\n").length} lines`, edits);

for (const name of readdirSync("dist/assets").filter((file) => file.endsWith(".br"))) {
  console.log(`${name}: ${Math.round(statSync(`dist/assets/${name}`).size / 1000)} KB`);
}
await browser.close();
await site.close();
