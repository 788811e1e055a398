/** The page against a server that has a GPU. The real server's CPU back end stands in for it, so any machine can run these. */

import { expect, KERNEL, test } from "./playground";

const STATISTICS = {
  name: "triple",
  milliseconds: 0.004,
  registers: 12,
  sharedBytes: 0,
  localBytes: 0,
  occupancy: 0.5,
};

/** Returns the jobs that the page has submitted. `alter` changes the source that the stand-in runs. */
async function pretendGpu(page, alter = (text: string) => text) {
  const jobs = [];
  await page.route("**/api/info", (route) =>
    route.fulfill({ json: { nvrtc: { version: "13.0" }, gpu: { name: "Test GPU" } } }),
  );
  await page.route("**/api/run", async (route) => {
    const job = route.request().postDataJSON();
    jobs.push(job);
    const files = job.files.map((file) => ({ ...file, text: alter(file.text) }));
    const answer = await (await page.request.post("api/run", { data: { ...job, files, backend: "cpu" } })).json();
    await route.fulfill({ body: `{"place":0}\n${JSON.stringify({ answer: { ...answer, kernels: [STATISTICS] } })}\n` });
  });
  return jobs;
}

test("a link starts no job; Run picks the GPU, names it and shows its statistics", async ({ page, pad }) => {
  const jobs = await pretendGpu(page);
  await pad.open(KERNEL, { backend: "auto", view: { results: "compare" } });
  await expect(pad.output).toContainText("__global__");
  expect(jobs).toEqual([]);

  await pad.run();
  await expect(pad.status).toContainText("Ran on CUDA (Test GPU)");
  await expect(pad.row("result", 2)).toHaveText("1006");
  await expect(pad.results.getByRole("row", { name: /triple/ })).toContainText("50%");
  expect(jobs).toMatchObject([{ backend: "cuda", checks: true }]);
});

test("Compare shows agreement, and the first elements that differ", async ({ page, pad }) => {
  await pretendGpu(page, (text) => text.replace("2000", "2000 + index / 6"));
  await pad.open(KERNEL);
  await pad.button("Compare").click();
  await pad.button("Run on every back end").click();
  await expect(pad.results).toContainText("agrees with the CPU");

  await pad.type(KERNEL.replace("1000", "2000"));
  await pad.button("Run on every back end").click();
  await expect(pad.results).toContainText("differs from the CPU in 2 of");
  await expect(pad.results.getByRole("row", { name: "result[6]" }).getByRole("cell")).toHaveText([
    "result[6]",
    "2018",
    "2019",
  ]);
});

test("a queued job shows its place, and Stop withdraws it", async ({ page, pad }) => {
  await pretendGpu(page);
  await pad.open(KERNEL, { backend: "cuda" });
  // A route cannot hold a response open, so this stands in for the connection itself.
  await page.evaluate(() => {
    window.fetch = async (_, { signal }) => {
      window.job = signal;
      return new Response(
        new ReadableStream({ start: (lines) => lines.enqueue(new TextEncoder().encode('{"place":3}\n')) }),
      );
    };
  });
  await pad.run();
  await expect(pad.status).toHaveText("Number 3 in the queue");
  await pad.button("Stop").click();
  expect(await page.evaluate(() => window.job.aborted)).toBe(true);
});

test("a refusal is shown with the time to wait", async ({ page, pad }) => {
  await pretendGpu(page);
  await page.route("**/api/run", (route) =>
    route.fulfill({ status: 503, headers: { "retry-after": "7" }, json: { error: "the queue is full" } }),
  );
  await pad.open(KERNEL, { backend: "cuda" });
  await pad.run();
  await expect(pad.results).toContainText("the queue is full. Try again in 7 s.");
});
