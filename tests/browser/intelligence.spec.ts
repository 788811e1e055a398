import { expect, test } from "./playground";

const MAIN = `import shapes;
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void kernel()
{
    Ball ball = Ball(2.0);
    result[0] = ball.area();
`;
const SHAPES =
  "struct Ball\n{\n    float radius;\n    /// The surface.\n    float area() { return 12.57 * radius * radius; }\n}\n";

// The kernel's closing brace is missing throughout.
test.beforeEach(({ pad }) =>
  pad.open(MAIN, {
    files: [
      { name: "main.slang", text: MAIN },
      { name: "shapes.slang", text: SHAPES },
    ],
  }),
);

test("hover gives the signature and the docs, and Ctrl+click the definition", async ({ page, pad }) => {
  const name = pad.source.getByText("area", { exact: true });
  await name.hover();
  await expect(page.locator(".symbol")).toHaveText("float area()The surface.");
  await name.click({ modifiers: ["ControlOrMeta"] });
  await expect(pad.button("shapes.slang")).toHaveAttribute("aria-pressed", "true");
  await expect.poll(() => page.evaluate(() => getSelection().toString())).toBe("area");
});

test("members are completed after a dot", async ({ page, pad }) => {
  await pad.source.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("ball.");
  const options = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await expect(options).toHaveText([/float radius/, /float area\(\)/]);
  await options.first().click();
  await expect(pad.source).toContainText("ball.radius");
});

test("a program's own name is offered before a keyword", async ({ page, pad }) => {
  await pad.type("int f(int step) { return ");
  await page.keyboard.type("s");
  await expect(page.getByRole("listbox", { name: "Completions" }).getByRole("option").first()).toContainText("step");
});

test("signature help marks the argument being typed", async ({ page, pad }) => {
  await pad.source.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("lerp(0.0, 1.0, ");
  await expect(page.locator(".symbol b").first()).toHaveText("T s");
  await page.keyboard.type("0.5)");
  await expect(page.locator(".symbol")).toHaveCount(0);
});

test("a library function is described in place, until the cursor moves", async ({ page, pad }) => {
  await pad.type("float f(float x) { return 1.0 + saturate(x); }");
  for (let time = 0; time < 2; time++) {
    await pad.source.getByText("saturate").click();
    await page.mouse.move(0, 0);
    await page.keyboard.press("F12");
    await expect(page.locator(".symbol")).toContainText("saturate");
    await page.keyboard.press("Home");
    await expect(page.locator(".symbol")).toHaveCount(0);
  }
});

test("attributes have hover and completion", async ({ page, pad }) => {
  await pad.source.getByText("numthreads").hover();
  await expect(page.locator(".symbol")).toContainText("The size of a thread group.");
  await pad.type("import playground;\n");
  await page.keyboard.type("[playground::SLI");
  await expect(page.getByRole("option").first()).toContainText("SLIDER(float initial");
});
