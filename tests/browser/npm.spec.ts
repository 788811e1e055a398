/** The npm package, packed and then installed in a project outside the checkout. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { build, createServer, preview } from "vite";

const example = /```js\n(.*?)```/s.exec(readFileSync("docs/npm.md", "utf8"))[1];
const WGSL = "result[0] = 42;";

let root: string;
const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: root, encoding: "utf8" });
const write = (name: string, text: string) => writeFileSync(join(root, name), text);

test.describe.configure({ mode: "default" });

test.beforeAll(() => {
  root = mkdtempSync(join(tmpdir(), "slangpad-user-"));
  write("package.json", '{"type": "module"}');
  write("main.js", example);
  write("index.html", '<script type="module" src="main.js"></script>');
  run("npm", "install", "--offline", "--no-audit", run(resolve("scripts/pack-npm"), root).trim());
});

test.afterAll(() => rmSync(root, { recursive: true }));

test("the manual's example runs in Node", () => {
  expect(run("node", "main.js")).toContain(WGSL);
});

test("its types accept a right call and refuse a wrong one", () => {
  write(
    "typed.ts",
    `import { type Compiled, load } from "slangpad";
    const answer: Compiled = (await load()).compile({ files: [{ name: "a", text: "" }], args: [] });
    answer.diagnostics[0]?.location?.start.line.toFixed();
    // @ts-expect-error
    (await load()).compile({ files: ["a"], args: [] });`,
  );
  for (const module of ["nodenext", "preserve"])
    expect(run(resolve("node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", module, "typed.ts")).toBe("");
});

const address = { host: "127.0.0.1", port: 0 };
const SERVERS = {
  "development server": async (options) => (await createServer({ ...options, server: address })).listen(),
  build: (options) => build(options).then(() => preview({ ...options, preview: address })),
};

for (const [kind, serve] of Object.entries(SERVERS)) {
  test(`the manual's example runs from Vite's ${kind}`, async ({ page }) => {
    const site = await serve({ root, configFile: false, logLevel: "silent" });
    const logged: string[] = [];
    page.on("console", (message) => logged.push(message.text()));
    page.on("pageerror", (error) => logged.push(error.message));
    try {
      await page.goto(site.resolvedUrls.local[0]);
      await expect.poll(() => logged.join()).toContain(WGSL);
    } finally {
      await site.close();
    }
  });
}
