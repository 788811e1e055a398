import { expect, KERNEL, Playground, test } from "./playground";

test("a typed kernel is translated, run, and shared", async ({ page, pad, browser }) => {
  await page.goto("./");
  await pad.type(KERNEL);
  const outputs = { CUDA: "__global__", HLSL: "[numthreads(8, 1, 1)]", GLSL: "local_size_x = 8", PTX: ".entry triple" };
  for (const [label, text] of Object.entries(outputs)) {
    await pad.field("Target").selectOption({ label });
    await expect(pad.output).toContainText(text);
  }

  await pad.run();
  await expect(pad.row("result", 5)).toHaveText("1015");
  await expect(pad.status).toHaveText(/Ran on .*kernel [\d.]+ ms/);

  const fresh = new Playground(await browser.newPage());
  await fresh.page.goto(await pad.link());
  await expect(fresh.source).toContainText("tripled + 1000");
  await expect(fresh.output).toContainText(".entry triple");
  await fresh.page.close();
});

test("errors are underlined and listed, and the last good output stays", async ({ page, pad }) => {
  await pad.open(KERNEL);
  await expect(pad.output).toContainText("1000");
  await pad.type(KERNEL.replace("int tripled = index", "/* 🙂 */ int tripled = indx"));
  await expect(pad.problems).toContainText("E30015");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("indx");
  await expect(pad.output).toContainText("1000");

  await pad.button("main.slang:7").click();
  await page.keyboard.insertText("index * 7");
  await expect(pad.problems).toBeEmpty();
  await expect(pad.output).toContainText("* 7");
});

test("the output follows what the editor makes of each key", async ({ page, pad }) => {
  await pad.open(KERNEL);
  await pad.line("+ 1000").click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(" * (index - 5)", { delay: 50 });
  await expect(pad.output).toContainText("1000 * (index - 5)");

  // The page begins to compile a key before the browser has inserted it, and here it never does.
  await pad.source.evaluate((editor) =>
    editor.addEventListener("beforeinput", (event) => event.preventDefault(), { once: true }),
  );
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("67");
  await expect(pad.output).toContainText("1000 * (index - 57)");
});

test("the worker that warms the compiler is closed", async ({ page, pad }) => {
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  await pad.open(KERNEL);
  await expect.poll(() => [workers.length, page.workers().length]).toEqual([2, 1]);
});

test("a crash of the compiler restarts it and loses no text", async ({ page, pad }) => {
  await pad.open(KERNEL);
  await expect(pad.output).toContainText("1000");
  await page.workers()[0].evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await pad.type(KERNEL.replace("1000", "2000"));
  await expect(pad.problems).toContainText("crashed");
  await page.keyboard.insertText("\n");
  await expect(pad.output).toContainText("2000");
  await expect(pad.problems).toBeEmpty();
});

test("files are added, renamed, imported and dropped in", async ({ page, pad }) => {
  await pad.open(`import scale;\n${KERNEL.replace("1000", "factor()")}`);
  await expect(pad.problems).toContainText("scale");
  await pad.button("Add a file").click();
  await pad.type("public int factor() { return 4321; }");
  await pad.button("module.slang").click();
  await pad.field("File name").fill("scale.slang");
  await page.keyboard.press("Enter");
  await expect(pad.output).toContainText("4321");

  const utf16 = [...Buffer.from("\uFEFF// größe\r\nint x;\r\n", "utf16le")];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "main.slang"));
    return transfer;
  }, utf16);
  await pad.source.dispatchEvent("drop", { dataTransfer });
  await expect(pad.source.locator(".cm-line")).toHaveText(["// größe", "int x;", ""]);

  await pad.button("main2.slang").dragTo(pad.button("scale.slang"));
  await expect(page.locator("#files [draggable]")).toHaveText(["main.slang", "main2.slang", "scale.slang"]);
  await pad.button("main.slang").click();
  await expect(pad.source).toContainText("import scale;");
});

test("the pickers and a pasted command choose the entry point, the target and the defines", async ({ pad }) => {
  await pad.open(`${KERNEL}[shader("compute")] [numthreads(1, 1, 1)] void other() { result[0] = VALUE; }`);
  await pad.field("Compiler flags").fill("slangc /tmp/bug.slang -target hlsl -DVALUE=777 -o out.hlsl");
  await expect(pad.field("Target")).toHaveValue("hlsl");
  await pad.field("Entry point").selectOption("other");
  await expect(pad.output).toContainText("777");
  await expect(pad.output).not.toContainText("tripled");

  await pad.field("Compiler flags").fill("-frobnicate");
  await expect(pad.problems).toContainText("-frobnicate");
});

test("a draft survives a reload, an example and a link", async ({ page, pad }) => {
  await page.goto("./");
  await pad.type("// My own work\n");
  await page.reload();
  await expect(pad.source).toContainText("My own work");

  await pad.button("Examples").click();
  await page.getByRole("link", { name: "Prefix sum" }).click();
  await expect(pad.source).toContainText("Running totals");
  await pad.open(KERNEL);
  await pad.type("// Second thoughts\n");

  await pad.button("Drafts").click();
  await expect(page.locator(".draft")).toHaveCount(2);
  await pad.button("My own work").click();
  await expect(pad.source).toContainText("My own work");
});

test("two tabs on one draft keep both edits", async ({ page, pad, context }) => {
  await page.goto("./");
  await pad.type("// Shared\n");
  const second = new Playground(await context.newPage());
  await second.page.goto("./");
  await expect(second.source).toContainText("Shared");
  await second.type("// From the second tab\n");
  await page.waitForFunction(() => Object.values(localStorage).some((draft) => draft.includes("second tab")));
  await pad.type("// From the first tab\n");

  await pad.button("Drafts").click();
  await expect(page.locator(".draft > :first-child")).toHaveText(["From the first tab", "From the second tab"]);
});

test("a pasted Shadertoy program draws, and translates", async ({ page, pad }) => {
  await page.goto("./");
  await pad.type("void mainImage(out vec4 colour, in vec2 at) { colour = vec4(at / iResolution.xy, 0, 1); }");
  const outputs = { CUDA: "__global__", WGSL: "@compute", "SPIR-V": "OpEntryPoint", Metal: "metal_stdlib" };
  for (const [label, text] of Object.entries(outputs)) {
    await pad.field("Target").selectOption({ label });
    // The pane holds only the lines in view, and Copy gives them all.
    await expect(async () => {
      await pad.button(/^Cop(y|ied)$/).click();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(text);
    }).toPass({ timeout: 60_000 });
  }

  await pad.run();
  await expect(pad.picture).toBeVisible();
  const bottomRight = await pad.picture.evaluate((canvas) => [
    ...canvas.getContext("2d").getImageData(canvas.width - 1, canvas.height - 1, 1, 1).data,
  ]);
  expect(bottomRight.map((channel) => Math.round(channel / 255))).toEqual([1, 0, 0, 1]);
});
