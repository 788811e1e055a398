import { readFileSync } from "node:fs";
import { expect, KERNEL, test } from "./playground";

const PAINT = `import playground;
import rendering;
[playground::SLIDER(0.2, 0.0, 1.0)] uniform float red;
[playground::KEY("KeyG")] uniform float green;
[playground::MOUSE_POSITION] uniform float4 mouse;

[shader("compute")] [numthreads(8, 8, 1)] [playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    uint diagonal = pixel.x + pixel.y;
    drawPixel(pixel, (int2 size) => float4(red, green, mouse.z > 0.0 && diagonal < 100 ? 1.0 : 0.0, 1.0));
}
`;

test("as static files under a sub-path, the page translates and runs", async ({ pad, staticSite }) => {
  await pad.open(KERNEL, { backend: "cuda" }, staticSite);
  await expect(pad.output).toContainText("__global__");
  await pad.run();
  await expect(pad.row("result", 7)).toHaveText("1021");
  await expect(pad.status).toContainText("Ran on CPU");
  await pad.field("Target").selectOption("ptx");
  await expect(pad.output).toContainText("needs a server");
});

test("the inputs panel sets sizes, patterns, uniforms and the dispatch", async ({ page, pad }) => {
  await pad.open(`uniform float gain; RWStructuredBuffer<float> data;
    [numthreads(250, 1, 1)] void scale(uint i: SV_DispatchThreadID) { data[i] *= gain; }`);
  await pad.button("Inputs").click();
  await pad.field("data elements").fill("1000000");
  await pad.field("data contents").selectOption("index");
  await pad.field("Thread groups x").fill("4000");
  await pad.field("gain").fill("0.5");
  await pad.run();
  await expect(pad.row("data", 3)).toHaveText("1.5");

  const table = page.getByRole("group", { name: "Values of data" });
  await table.evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(pad.row("data", 999999)).toHaveText("499999.5");
  expect(await table.getByRole("row").count()).toBeLessThan(20);

  for (const [tab, figure] of [
    ["Plot", "Line plot"],
    ["Heat map", "Heat map"],
  ]) {
    await pad.button(tab).click();
    await expect(page.getByRole("img", { name: figure })).toBeVisible();
    await expect(pad.results).toContainText("from 0 to 500000");
  }
});

test("a file with TEST_INPUT lines runs as it is", async ({ pad }) => {
  await pad.open(`//TEST_INPUT:ubuffer(data=[0.1 0.2], stride=4):out,name=pair
    RWStructuredBuffer<float> pair; [numthreads(2, 1, 1)] void computeMain(uint i: SV_DispatchThreadID) { pair[i] *= -2; }`);
  await pad.run();
  await expect(pad.row("pair", 1)).toHaveText("-0.4");
});

test("an animation follows sliders, keys, the mouse and edits", async ({ page, pad }) => {
  await pad.open(PAINT, { inputs: { canvas: [32, 16] } });
  await pad.run();
  await expect.poll(() => pad.pixel(0, 0)).toEqual([51, 0, 0, 255]);
  await pad.field("red").fill("1");
  await pad.picture.hover();
  await page.mouse.down();
  await page.keyboard.down("g");
  await expect.poll(() => pad.pixel(0, 0)).toEqual([255, 255, 255, 255]);
  await page.keyboard.up("g");
  await page.mouse.up();

  await pad.type(PAINT.replace("float4(red, green", "float4(green, red"));
  await expect.poll(() => pad.pixel(0, 0)).toEqual([0, 255, 0, 255]);
  await pad.button("Stop").click();
  await expect(pad.button("Stop")).toBeHidden();
});

test("a still picture follows the last of many keys", async ({ page, pad }) => {
  await page.goto("./");
  await expect(pad.picture).toBeVisible();
  await pad.type(PAINT);
  await expect.poll(() => pad.pixel(0, 0)).toEqual([51, 0, 0, 255]);
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("\n");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type("#define float4(r, g, b, a) float4(g, r, b, a)", { delay: 20 });
  await expect.poll(() => pad.pixel(0, 0)).toEqual([0, 51, 0, 255]);
});

test("a long run shows progress and can be stopped, and the next one works", async ({ page, pad }) => {
  const slow = KERNEL.replace(
    "result[index] =",
    "for (int i = 0; i < 9999; i++) tripled += tripled % 7 + i;\nresult[index] =",
  );
  await pad.open(slow, { inputs: { groups: [1000000, 1, 1] } });
  await pad.run();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await pad.button("Stop").click();
  await expect(pad.status).toHaveText("Stopped");

  // A first line of its own shows when it has opened.
  await pad.open(`// Quick\n${KERNEL}`);
  await pad.run();
  await expect(pad.row("result", 0)).toHaveText("1000");
});

test("the checker's report is listed and underlined", async ({ page, pad }) => {
  await page.goto("./#example=lessons/5-a-race");
  await expect(pad.source).toContainText("blurred");
  await pad.run();
  await expect(pad.results).toContainText(/E90105.*thread \(\d+, 0, 0\)/s);
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
});

test("a thread is traced by its ids or by its pixel", async ({ pad }) => {
  await pad.open(KERNEL);
  await pad.button("Trace").click();
  await pad.field("Thread x").fill("5");
  await pad.button("Trace this thread").click();
  await expect(pad.results).toContainText("tripled = 15");

  await pad.open(PAINT, { inputs: { canvas: [20, 10] } });
  await pad.run();
  await expect(pad.picture).toBeVisible();
  await pad.button("Trace").click();
  const { width, height } = await pad.picture.boundingBox();
  await pad.picture.click({ position: { x: (12.5 / 20) * width, y: (9.5 / 10) * height - 2 } });
  await expect(pad.results).toContainText("diagonal = 21");
});

test("an outside address is fetched only when the user agrees", async ({ page, pad }) => {
  let fetched = 0;
  await page.route("**/numbers.bin", (route) => {
    fetched++;
    return route.fulfill({ body: Buffer.from(new Int32Array([41, 42]).buffer) });
  });
  await pad.open(`import playground; [playground::DATA("numbers.bin")] RWStructuredBuffer<int> data;
    [shader("compute")] [numthreads(2, 1, 1)] [playground::CALL(2, 1, 1)] void add(uint i: SV_DispatchThreadID) { data[i]++; }`);
  await pad.run();
  await expect(pad.results).toContainText("numbers.bin");
  expect(fetched).toBe(0);
  await pad.button("Fetch and run").click();
  await expect(pad.row("data", 1)).toHaveText("43");
});

test("without WebGPU, a drawing says what it needs", async ({ page, pad }) => {
  await page.goto("./#example=drawing/triangle");
  await pad.button("Play").click();
  await expect(pad.results).toContainText("Only WebGPU draws with vertex and fragment shaders");
});

test("a picture is resized, expanded and saved", async ({ page, pad }) => {
  await page.goto("./#example=pictures/ripples");
  await pad.field("Picture size").selectOption("960 × 600");
  await expect(pad.picture).toHaveAttribute("width", "960");
  await pad.button("Expand").click();
  await expect(pad.source).toBeHidden();
  const [download] = await Promise.all([page.waitForEvent("download"), pad.button("Save").click()]);
  expect(readFileSync(await download.path()).readUint32BE(16)).toBe(960);
  await pad.button("Expand").click();
  await expect(pad.source).toBeVisible();
});
