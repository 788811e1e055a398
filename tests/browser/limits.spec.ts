/** The programs in tests/limits.json, in a browser's worker, whose stack is far smaller than a native thread's. */

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

const WORKER = `
  import init, { compile, Run } from "./slangpad_web_playground.js";

  function run(request) {
    const run = new Run(request, {});
    run.begin({});
    while (run.resume() !== undefined);
    return run.outcome();
  }

  onmessage = async ({ data: { files, target } }) => {
    try {
      const { memory } = await init();
      const { diagnostics } = target ? compile({ files, args: ["main.slang", "-target", target] }) : run({ files, args: ["main.slang"] });
      postMessage({ code: diagnostics.find((it) => it.severity === "error")?.code, bytes: memory.buffer.byteLength });
    } catch (error) {
      postMessage({ code: String(error) });
    }
  };`;

function expand(part) {
  if (typeof part === "string") return part;
  const [length, text] = part;
  return Array.from({ length }, (_, at) => text.replaceAll("<n-1>", at).replaceAll("<n>", at + 1)).join("");
}

test("programs that would take without end are refused in WebAssembly too", async ({ context, page }) => {
  await context.route("http://localhost/**", (route) => {
    const name = new URL(route.request().url()).pathname.slice(1);
    if (name === "") return route.fulfill({ contentType: "text/html", body: "" });
    if (name === "worker.js") return route.fulfill({ contentType: "text/javascript", body: WORKER });
    return route.fulfill({ path: `web/playground/pkg/${name}` });
  });
  await page.goto("http://localhost/");

  for (const { name, code, target, files } of JSON.parse(readFileSync("tests/limits.json", "utf8"))) {
    const texts = Object.entries(files).map(([name, parts]) => ({ name, text: parts.map(expand).join("") }));
    const answer = await page.evaluate(
      async (job) => {
        const worker = new Worker("worker.js", { type: "module" });
        worker.postMessage(job);
        const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
        worker.terminate();
        return data;
      },
      { files: texts, target },
    );
    expect.soft(answer.code, name).toBe(code);
    expect.soft(answer.bytes, name).toBeLessThan(2 ** 30);
  }
});
