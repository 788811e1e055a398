/** With WebGPU, on Chromium's software device. The other files run in a browser that has no adapter. */

import { expect, KERNEL, test } from "./playground";

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: FLAGS } });

test("the runner is fetched at the first run, and is chosen over the CPU", async ({ page, pad, staticSite }) => {
  const fetched = [];
  page.on("request", (request) => request.url().includes("web_gpu") && fetched.push(request.url()));
  await pad.open(
    KERNEL.replace("\n}", '\n    if (index == 4) printf("tripled %d", tripled);\n}'),
    { backend: "auto" },
    staticSite,
  );
  await expect(pad.field("Back end")).toContainText("WebGPU");
  expect(fetched).toEqual([]);

  await pad.run();
  await expect(pad.status).toContainText("Ran on WebGPU");
  await expect(pad.row("result", 6)).toHaveText("1018");
  await expect(pad.field("Printed text")).toHaveText("tripled 12");
});

test("what WGSL cannot express runs on the CPU, or is an error where WebGPU was asked for", async ({
  pad,
  staticSite,
}) => {
  await pad.open(
    KERNEL.replace("tripled + 1000", "int((int64_t(tripled) << 40) >> 39)"),
    { backend: "auto" },
    staticSite,
  );
  await pad.run();
  await expect(pad.status).toContainText("Ran on CPU");
  await expect(pad.row("result", 1)).toHaveText("6");

  await pad.field("Back end").selectOption("webgpu");
  await pad.run();
  await expect(pad.results).toContainText("WebGPU refused");
});

test("an animation plays, follows an edit, and agrees with the CPU", async ({ page, pad, staticSite }) => {
  await page.goto(`${staticSite}#example=pictures/life`);
  await expect(pad.status).toContainText("Ran on CPU");
  await pad.run();
  await expect(pad.status).toContainText(/Ran on WebGPU · frame [1-9]/);
  await pad.source.click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("#define float4(color, alpha) float4(1, 0, 1, 1)\n");
  await expect.poll(() => pad.pixel(5, 5)).toEqual([255, 0, 255, 255]);

  await page.goto(`${staticSite}#example=algorithms/bitonic-sort`);
  await expect(pad.status).toContainText("Ran on CPU");
  await pad.button("Compare").click();
  await pad.button("Run on every back end").click();
  await expect(pad.results).toContainText("WebGPU agrees with the CPU in all 512 values");
});
