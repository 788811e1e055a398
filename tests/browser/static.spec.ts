/** The page as static files under a sub-path, with no server behind it. */

import { expect, test } from "./playground";

test("everything loads from under the sub-path, and the first screen is small", async ({ page, pad, staticSite }) => {
  const fetched = new Map<string, number>();
  page.context().on("response", (response) => fetched.set(response.url(), response.status()));
  await page.goto(staticSite);
  await expect(pad.output).toContainText("float");
  const files = (pattern: RegExp) => [...fetched.keys()].filter((url) => pattern.test(url));
  expect(files(/\.wasm$/)).toHaveLength(1);
  expect(files(/catalog|library|share|\.png$/)).toEqual([]);

  await expect(pad.status).toContainText("Ran on CPU");
  await pad.button("Examples").click();
  await page.getByRole("link", { name: "Prefix sum" }).click();
  await expect(pad.row("totals", 2)).toHaveText("9");
  expect(await pad.link()).toContain(`${staticSite}#v1=`);

  const strays = [...fetched].filter(([url, status]) => !url.startsWith(staticSite) || status >= 400);
  expect(strays).toEqual([[`${staticSite}api/info`, 404]]);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("offline, it opens what the first visit never showed", async ({ page, pad, context, staticSite }) => {
    await page.goto(staticSite);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.goto(`${staticSite}?theme=dark#example=algorithms/prefix-sum`);
    await expect(pad.row("totals", 2)).toHaveText("9");
  });
});

test("on a phone, every control of the header is in sight", async ({ page, pad, staticSite }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(staticSite);
  for (const name of ["Examples", "Lessons", "Drafts", "Settings", "Share", "Run"])
    await expect(pad.button(name)).toBeInViewport({ ratio: 1 });
  await pad.button("Settings").click();
  await pad.field("Theme").selectOption("dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(21, 22, 28)");
});
