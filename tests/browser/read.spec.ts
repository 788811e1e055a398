import { expect, KERNEL, test } from "./playground";

test("pointing at a line lights its lines in both outputs, and the other way round", async ({ page, pad }) => {
  await pad.open(KERNEL);
  await pad.button("Split").click();
  const second = page.getByRole("region", { name: "Second output" });
  await second.getByLabel("Target").selectOption("ptx");
  await expect(second).toContainText(".entry triple");

  await pad.line("+ 1000").click();
  await expect(pad.output.locator(".lit")).toHaveText(/1000/);
  await expect(second.locator(".lit", { hasText: "st." }).first()).toBeVisible();

  await pad.output.locator(".cm-line", { hasText: "* 3" }).hover();
  await expect(pad.source.locator(".lit")).toHaveText(/index \* 3/);
});

test("reflection shows bindings and padding", async ({ page, pad }) => {
  await page.goto("./#example=language/layout");
  await pad.field("Target").selectOption("glsl");
  await pad.button("Reflection").click();
  await expect(pad.output.getByRole("row", { name: /particles/ })).toContainText("set 0, binding 1");
  // Under std430, each float3 takes 16 bytes, and the struct is rounded up to 16.
  await expect(pad.output.getByRole("figure", { name: /particles/ })).toContainText("48 bytes, 12 of them padding");
  await expect(pad.output.getByTitle("gravity: 12 bytes at offset 16")).toBeVisible();

  await pad.field("Target").selectOption("cuda");
  await expect(pad.output.getByRole("figure", { name: /settings/ })).toContainText("24 bytes, 0 of them padding");
});

test("the IR is shown after each pass", async ({ pad }) => {
  await pad.open(KERNEL, { view: { outputs: ["glsl/ir"] } });
  await expect(pad.output).toContainText("tripled");
  const first = await pad.field("Output code").innerText();
  const passes = await pad.field("Pass").locator("option").count();
  await pad.field("Pass").selectOption({ index: passes - 1 });
  await expect(pad.field("Output code")).not.toHaveText(first, { useInnerText: true });
});

test("a phone shows one pane at a time, and nothing overflows", async ({ page, pad }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await pad.open(KERNEL);
  await expect(pad.output).toBeHidden();
  await pad.button("Output").click();
  await expect(pad.output).toContainText("__global__");
  await page.getByRole("button", { name: /^Run/ }).click();
  await expect(pad.row("result", 1)).toHaveText("1003");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("shaders that CUDA lacks are offered another target", async ({ pad }) => {
  await pad.open('[shader("fragment")] float4 shade() : SV_Target { return 0.25; }');
  await pad.button("Show GLSL").click();
  await expect(pad.output).toContainText("#version");
  await expect(pad.problems).toBeEmpty();
});

test("a program that prints has WGSL, which says how it does so", async ({ pad }) => {
  await pad.open('[numthreads(1, 1, 1)] void say() { printf("%d", 7); }', { view: { outputs: ["wgsl"] } });
  await expect(pad.output).toContainText("atomicAdd(&printed");
  await expect(pad.problems).toContainText("warning WGSL has no printf");
});
