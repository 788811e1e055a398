import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  // The limits are for a hung page, not a slow one: no test asserts a speed.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  // The gallery's thumbnails are the expected pictures. `npm test -- --update-snapshots` draws them again.
  snapshotPathTemplate: "examples/{arg}{ext}",
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
