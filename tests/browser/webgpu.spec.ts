/** With WebGPU, on Chromium's software device. The other files run in a browser that has no adapter. */

import { readdirSync, readFileSync } from "node:fs";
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

for (const file of readdirSync("examples/drawing").filter((name) => name.endsWith(".slang"))) {
  const name = file.replace(".slang", "");
  test(`${name} draws its thumbnail`, async ({ page, pad, staticSite }) => {
    // With the clock stopped, every frame is the first.
    await page.addInitScript(() => (performance.now = () => 0));
    await pad.open(readFileSync(`examples/drawing/${file}`, "utf8"), { backend: "auto" }, staticSite);
    await pad.run();
    await expect(pad.status).toContainText("Ran on WebGPU");
    await pad.expectThumbnail("drawing", name, 0.01);
  });
}

const PAIR = `float4x4 modelViewProjection;
struct Varyings { float4 position : SV_Position; float3 normal : NORMAL; };
[shader("vertex")] Varyings place(float3 position : POSITION, float3 normal : NORMAL)
{ return { mul(modelViewProjection, float4(position, 1)), normal }; }
[shader("fragment")] float4 shade(Varyings given) : SV_Target { return float4(1, step(0.5, given.normal.y), 0, 1); }`;

test("a pasted pair draws a mesh, which a drag turns and an edit recolours", async ({ page, pad, staticSite }) => {
  await page.goto(staticSite);
  await pad.type(PAIR);
  await pad.run();
  await expect(pad.status).toContainText("Ran on WebGPU");
  await expect.poll(() => pad.pixel(240, 210)).toEqual([255, 0, 0, 255]);
  expect(await pad.pixel(5, 5)).toEqual([10, 10, 15, 255]);

  // From above, the middle of the picture is the torus's hole, and the same pixel is its top.
  const { x, y, height } = await pad.picture.boundingBox();
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 20 + 0.34 * height, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => pad.pixel(240, 230)).toEqual([255, 255, 0, 255]);
  expect(await pad.pixel(240, 150)).toEqual([10, 10, 15, 255]);

  await pad.type(PAIR.replace("float4(1, step", "float4(0, step"));
  await expect.poll(() => pad.pixel(240, 230)).toEqual([0, 255, 0, 255]);

  await pad.field("Back end").selectOption("cpu");
  await pad.run();
  await expect(pad.results).toContainText("WebGPU can draw with, and the CPU cannot");
});

test("a drawing from the gallery waits for a click before it uses the GPU", async ({ page, pad, staticSite }) => {
  await page.goto(`${staticSite}#example=drawing/triangle`);
  await expect(pad.button("Play")).toBeVisible();
  await expect(pad.status).toBeEmpty();
  await pad.button("Play").click();
  await expect(pad.status).toContainText(/Ran on WebGPU · frame [1-9]/);
});

test("a lost device ends the run with a message, and the next run has a new one", async ({ page, pad, staticSite }) => {
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      return (window.device = await requestDevice.call(this, wanted));
    };
  });
  await pad.open(PAIR, { backend: "webgpu" }, staticSite);
  await pad.run();
  await expect(pad.status).toContainText("Ran on WebGPU");
  await page.evaluate(() => window.device.destroy());
  await expect(pad.results).toContainText("the WebGPU device stopped answering");
  await pad.run();
  await expect(pad.status).toContainText("Ran on WebGPU");
});

test("a read-write texture that is only written runs, though WebGPU cannot read its format", async ({
  pad,
  staticSite,
}) => {
  const text = `RWTexture2D<float4> picture;
[numthreads(8, 8, 1)] void paint(uint2 at : SV_DispatchThreadID) { picture[at] = float4(1, 0, 1, 1); }`;
  await pad.open(text, { backend: "webgpu" }, staticSite);
  await pad.run();
  await expect(pad.status).toContainText("Ran on WebGPU");
  expect(await pad.pixel(3, 3)).toEqual([255, 0, 255, 255]);
});

// The browser's WGSL compiler is stricter than the native one, above all about uniform control flow.
test("the browser accepts every example and lesson", async ({ page, pad, staticSite }) => {
  test.slow();
  const files = readdirSync("examples", { recursive: true }).filter((path) =>
    /^(?!drawing)\w+\/[^/]+\.slang$/.test(path),
  );
  for (const path of files) {
    await pad.open(
      `// ${path}\n${readFileSync(`examples/${path}`, "utf8")}`,
      { backend: "webgpu", inputs: { canvas: [32, 20] } },
      staticSite,
    );
    await page.getByRole("button", { name: /^Run/ }).click();
    await expect(pad.results, path).toContainText("Ran on WebGPU");
  }
});
