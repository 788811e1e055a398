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

/** Runs in the page: notes the time of each answer from the compiler, once the page has put it in the output pane. */
function instrument() {
  addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
  window.shown = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => window.shown.push(performance.now() - (window.pressed ?? 0));
      this.addEventListener("message", ({ data }) => data.value?.code && port2.postMessage(null));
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
  loads.push(await (await page.waitForFunction(() => window.shown[0])).jsonValue());
}
report("first visit to first output", loads);

await page.locator(".cm-line", { hasText: "#define SEED" }).click();
await page.keyboard.press("End");
const edits = [];
for (let key = 0; key < 200; key++) {
  await page.evaluate(() => (window.shown = []));
  await page.keyboard.press(key % 2 ? "Backspace" : String(key % 9));
  edits.push(await (await page.waitForFunction(() => window.shown[0], null, { polling: 30 })).jsonValue());
}
report(`keystroke to new CUDA, ${text.split("\n").length} lines`, edits);

for (const name of readdirSync("dist/assets").filter((file) => file.endsWith(".br"))) {
  console.log(`${name}: ${Math.round(statSync(`dist/assets/${name}`).size / 1000)} KB`);
}
await browser.close();
await site.close();
