/** Fixtures: a real `slangpad serve`, the same page as static files under a sub-path, and what a user does there. */

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";
import { preview } from "vite";

export { expect };

export const KERNEL = `RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(8, 1, 1)]
void triple(int index: SV_DispatchThreadID)
{
    int tripled = index * 3;
    result[index] = tripled + 1000;
}
`;

export function pack(text: string): string {
  return deflateSync(text).toString("base64url");
}

export class Playground {
  constructor(readonly page: Page) {}

  get source() {
    return this.page.getByRole("textbox", { name: "Slang source" });
  }
  get output() {
    return this.page.getByRole("region", { name: "Output", exact: true });
  }
  get results() {
    return this.page.getByRole("region", { name: "Results", exact: true });
  }
  get problems() {
    return this.page.getByRole("log", { name: "Problems" });
  }
  get status() {
    return this.page.locator("#status");
  }
  get notice() {
    return this.page.getByRole("alert");
  }
  get picture() {
    return this.page.getByRole("img", { name: "Picture" });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }
  field(name: string) {
    return this.page.getByLabel(name, { exact: true });
  }
  line(text: string) {
    return this.source.locator(".cm-line", { hasText: text });
  }

  /** Opens a project by its link, on the CPU unless it says otherwise. */
  async open(text: string, more = {}, address = "./") {
    const project = { files: [{ name: "main.slang", text }], backend: "cpu", ...more };
    await this.page.goto(`${address}#v1=${pack(JSON.stringify(project))}`);
    await expect(this.source).toContainText(text.split("\n")[0]);
  }

  async type(text: string) {
    await this.source.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async run() {
    await this.page.keyboard.press("Control+Enter");
  }

  /** The cells of one row of a buffer's table. */
  row(buffer: string, index: number) {
    const rows = this.page.getByRole("group", { name: `Values of ${buffer}` }).getByRole("row");
    return rows
      .filter({ has: this.page.locator(`td:first-child:text-is("${index}")`) })
      .locator("td:not(:first-child)");
  }

  pixel(x: number, y: number) {
    return this.picture.evaluate(
      (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data],
      [x, y],
    );
  }

  /** Redraws the picture at the size of a thumbnail, and compares it with that of the example. */
  async expectThumbnail(section: string, name: string, maxDiffPixelRatio: number) {
    await this.button("Inputs").click();
    for (const [side, pixels] of Object.entries({ width: "288", height: "162" })) {
      await this.field(`Picture ${side}`).fill(pixels);
      await this.page.keyboard.press("Enter");
    }
    await this.button("Result").click();
    await expect(this.picture).toHaveAttribute("height", "162");
    const address = await this.picture.evaluate((canvas) => canvas.toDataURL());
    const png = Buffer.from(address.split(",")[1], "base64");
    expect(png).toMatchSnapshot([section, `${name}.png`], { threshold: 0.02, maxDiffPixelRatio });
  }

  async link() {
    await this.button("Share").click();
    const link = await this.field("Link").inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }
}

export const test = base.extend<{ pad: Playground }, { server: string; staticSite: string }>({
  server: [
    // Playwright reads a fixture's needs from this pattern, so it must be there even when empty.
    // oxlint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const data = mkdtempSync(join(tmpdir(), "slangpad-"));
      const binary = process.env.SLANGPAD ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/slangpad");
      const child = spawn(binary, ["serve", "--port", "0", "--links", join(data, "links.db")], {
        stdio: ["ignore", "pipe", "pipe"],
      });
      let log = "";
      child.stderr.on("data", (text) => (log += text));
      const exited = new Promise((resolve) => child.on("exit", resolve));
      await use(
        await new Promise((resolve, reject) => {
          child.stdout.on("data", (text) => /http:\S+/.exec(text)?.forEach(resolve));
          child.on("error", reject);
          void exited.then(() => reject(new Error(`slangpad serve stopped:\n${log}`)));
        }),
      );
      child.kill();
      await exited;
      rmSync(data, { recursive: true });
    },
    { scope: "worker" },
  ],
  staticSite: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const options = {
        configFile: false,
        appType: "mpa",
        base: "/course/pad/",
        preview: { host: "127.0.0.1", port: 0 },
      };
      const site = await preview(options);
      await use(site.resolvedUrls.local[0]);
      await site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),
  async pad({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => /Content Security Policy|panicked/.test(message.text()) && faults.push(message.text()),
    );
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});
