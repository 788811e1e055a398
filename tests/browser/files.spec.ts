/** Files dropped on the page, as editors really save them. */

import { expect, KERNEL, type Playground, test } from "./playground";

const CLEAN = `// Größe, 大きさ, حجم\n${KERNEL.replace("int tripled", "/* 🙂 é */ int tripled")}`;
const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

const SAVED = {
  "a byte order mark and CRLF": (text) => Buffer.from(windows(text)),
  "CR alone": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-16LE": (text) => Buffer.from(windows(text), "utf16le"),
  "UTF-16BE": (text) => Buffer.from(windows(text), "utf16le").swap16(),
  "tabs and no last line end": (text) => Buffer.from(text.replaceAll("    ", "\t").trimEnd()),
  "Latin-1": (text) => Buffer.from(text.replace(/[^\0-ÿ]/gu, "?"), "latin1"),
};

async function drop(pad: Playground, name: string, bytes: Buffer) {
  const dataTransfer = await pad.page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await pad.source.dispatchEvent("drop", { dataTransfer });
}

for (const [form, save] of Object.entries(SAVED)) {
  test(`a program with ${form} is compiled, run and underlined as a clean one is`, async ({ page, pad }) => {
    await page.goto("./");
    await expect(pad.source).toContainText("Dusk");
    await drop(pad, "ядро.slang", save(CLEAN));
    await expect(pad.output).toContainText("tripled");
    await pad.run();
    await expect(pad.row("result", 5)).toHaveText("1015");

    await drop(pad, "wrong.slang", save(CLEAN.replace("index * 3", "indx * 3")));
    await expect(page.locator(".cm-lintRange-error")).toHaveText("indx");
    await expect(pad.problems).toContainText("wrong.slang:8");
  });
}

test("a file that is too large, or is not text, is refused by name", async ({ pad }) => {
  await pad.open(KERNEL);
  await drop(pad, "huge.slang", Buffer.alloc((1 << 20) + 1, " "));
  await expect(pad.notice).toContainText("huge.slang was not opened. It is over the limit of 1 MiB");
  await drop(pad, "unmarked.slang", Buffer.from(KERNEL, "utf16le"));
  await expect(pad.notice).toContainText("UTF-16 without a byte order mark");
});
