import { readdirSync } from "node:fs";
import { expect, KERNEL, test } from "./playground";

for (const file of readdirSync("examples/pictures").filter((name) => name.endsWith(".slang"))) {
  const name = file.replace(".slang", "");
  test(`${name} draws its thumbnail`, async ({ page, pad }) => {
    await page.goto(`./#example=pictures/${name}`);
    await expect(pad.picture).toBeVisible();
    await pad.expectThumbnail("pictures", name, 0.002);
  });
}

test("the gallery lists the examples, and a folder opens as tabs", async ({ page, pad }) => {
  await page.goto("./");
  await pad.button("Examples").click();
  await expect(page.getByRole("dialog").getByRole("link").nth(14)).toBeAttached();
  await page.getByRole("link", { name: /^Modules/ }).click();
  await expect(pad.button("quaternion.slang")).toBeVisible();
  await expect(pad.row("orbit", 0)).toHaveText(["1", "0", "0", "1"]);
});

test("the tour goes through every lesson, and Back returns to an edited one", async ({ page, pad }) => {
  const count = readdirSync("examples/lessons").length;
  await page.goto("./");
  await pad.button("Lessons").click();
  await page.getByRole("link", { name: /^1\./ }).click();
  const lesson = page.getByRole("complementary", { name: "Lesson" });
  await expect(lesson).toContainText(`1 of ${count}`);
  await pad.type("// My answer\n");
  await lesson.getByRole("link", { name: "Next" }).click();
  await expect(lesson).toContainText(`2 of ${count}`);
  await page.goBack();
  await expect(pad.source).toContainText("My answer");

  for (let number = 2; number <= count; number++) {
    await lesson.getByRole("link", { name: "Next" }).click();
    await expect(lesson).toContainText(`${number} of ${count}`);
  }
  await expect(lesson.getByRole("link", { name: "Next" })).toHaveCount(0);
});

test("the embed code runs in another site's iframe, and saves no draft", async ({ page, pad, staticSite }) => {
  await pad.open(KERNEL);
  await pad.button("Share").click();
  await pad.button("Copy embed code").click();
  await expect(pad.button("Copied")).toBeVisible();
  const code = await page.evaluate(() => navigator.clipboard.readText());

  await page.goto(`${staticSite}sw.js`);
  await page.evaluate((code) => (document.body.innerHTML = code), code);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("link", { name: "Open in slangpad" })).toHaveAttribute("href", /#v1=/);
  await expect(frame.getByRole("button", { name: "Examples" })).toBeHidden();
  await frame.getByRole("textbox", { name: "Slang source" }).fill(KERNEL.replace("1000", "5000"));
  await frame.getByRole("button", { name: /^Run/ }).click();
  await expect(frame.getByRole("cell", { name: "5003" })).toBeVisible();
  expect(await frame.locator("body").evaluate(() => localStorage.length)).toBe(0);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit it works offline", async ({ page, pad, context }) => {
    await pad.open(KERNEL);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await expect(pad.output).toContainText("__global__");
    await pad.run();
    await expect(pad.row("result", 1)).toHaveText("1003");
  });
});
