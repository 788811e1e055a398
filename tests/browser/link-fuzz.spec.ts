/**
 * Damages links, made from the examples and the golden ones, and checks what the decoder makes of them.
 * `FUZZ_SECONDS=1200 FUZZ_SEED=7 npm test -- link-fuzz` is a long run.
 */

import { readdirSync, readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "./playground";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const BATCH = 400;
const REFUSAL = /^(It is cut off or damaged|It does not hold a project|It is in link format|The project is over)/;

const golden = readFileSync("docs/link-format.md", "utf8").match(/(?<=^#v1=)[\w-]{40,}$/gm);
const projects = golden.map((payload) => JSON.parse(inflateSync(Buffer.from(payload, "base64url")).toString()));
const sources = readdirSync("examples", { recursive: true })
  .filter((path) => path.endsWith(".slang"))
  .map((path) => readFileSync(`examples/${path}`, "utf8"));

/** JSON texts, since some of them are values that `JSON.stringify` cannot give. */
const ODD = [
  ...'null true 0 -0 -1 0.5 1e999 -1e999 1e39 4294967295 4294967296 [] {} [[]] [0,0] [1,2,3,4] ["cuda","x/ir"]'.split(
    " ",
  ),
  ...[
    "",
    "__proto__",
    "constructor",
    "\ud800",
    "\0",
    "\uFEFF\uFEFF",
    "\r\r\n",
    "../a",
    "'",
    "-entry",
    "/",
    "ptx/ir",
  ].map((text) => JSON.stringify(text)),
  '{"__proto__":[1]}',
  '{"random":{"seed":1e10}}',
  "[".repeat(5000) + "]".repeat(5000),
];

let state = Number(process.env.FUZZ_SEED ?? 1);
const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
const pick = (list) => list[below(list.length)];

/** `value` as JSON, with about one part in `rate` replaced, renamed, dropped or doubled. */
function mutated(value, rate) {
  if (below(rate) === 0) return pick(ODD);
  if (typeof value !== "object") return JSON.stringify(value);
  const parts = Object.entries(value).flatMap(([key, part]) => {
    const name = below(2 * rate) === 0 ? pick(["__proto__", "constructor", "", "files", "view"]) : key;
    const text = (Array.isArray(value) ? "" : `${JSON.stringify(name)}:`) + mutated(part, rate);
    return Array(below(rate) === 0 ? pick([0, 2, 40]) : 1).fill(text);
  });
  return Array.isArray(value) ? `[${parts}]` : `{${parts}}`;
}

function spliced(bytes) {
  const at = below(bytes.length + 1);
  const noise = Buffer.from(Array.from({ length: below(4) }, () => below(256)));
  return Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + pick([0, 1, 9, Infinity]))]);
}

function damagedLink() {
  const project = { ...structuredClone(pick(projects)), controls: { tint: [0, 0.5, 1] } };
  if (below(2)) project.files[0].text = pick(sources);
  const sometimes = (bytes) => (below(8) === 0 ? spliced(bytes) : bytes);
  const isOfficial = below(10) === 0;
  const text = isOfficial ? project.files[0].text : mutated(project, pick([10, 40, 160]));
  const payload = sometimes(deflateSync(sometimes(Buffer.from(text)))).toString("base64url");
  const link = isOfficial ? `?code=${payload}&target=${pick(["HLSL", "", "%00", "a/b/c"])}` : `#v1=${payload}`;
  return link[0] + sometimes(Buffer.from(link.slice(1))).toString("latin1");
}

/** Runs in the page. A project that opens must come back the same from a link of ours, as it must from a draft. */
async function decode(links) {
  const { decodeLink, encodeLink } = window.decoder;
  const open = (link) => decodeLink(new URL(link, "https://example.invalid"));
  const outcomes = [];
  for (const link of links) {
    let project;
    try {
      project = await open(link);
    } catch (error) {
      outcomes.push(error.message);
      continue;
    }
    const again = project && (await encodeLink(project).then(open).catch(String));
    outcomes.push(!project ? "no link" : JSON.stringify(again) === JSON.stringify(project) ? "opened" : "changed");
  }
  return outcomes;
}

test("a damaged link opens whole or gets one of our messages", async ({ page, pad, context, staticSite }) => {
  test.setTimeout(1000 * SECONDS + 180_000);
  const lib = { entry: "web/src/project/link.ts", name: "decoder", formats: ["iife"] };
  const [{ output }] = await build({ configFile: false, logLevel: "silent", build: { lib, write: false } });
  const bench = await context.newPage();
  await bench.addScriptTag({ content: output[0].code });

  const counts = { links: 0, opened: 0, shown: 0 };
  const end = Date.now() + 1000 * SECONDS;
  while (counts.links < 5 * BATCH || Date.now() < end) {
    const links = Array.from({ length: BATCH }, damagedLink);
    const outcomes = await bench.evaluate(decode, links);
    const faults = links
      .map((link, i) => [outcomes[i], link])
      .filter(([outcome]) => !["opened", "no link"].includes(outcome) && !REFUSAL.test(outcome));
    expect([...new Map(faults)].slice(0, 5)).toEqual([]);

    // A sample goes on into the page, whose fixture fails at any uncaught error.
    const opened = links.filter((_, i) => outcomes[i] === "opened");
    for (const link of opened.slice(0, 2)) {
      await page.goto("about:blank");
      await page.goto(staticSite + link);
      await expect(page.locator("#outputs .output:not(.stale)").first()).toBeVisible();
      await expect(pad.problems).not.toContainText("crashed");
      await expect(pad.notice).toBeHidden();
      counts.shown++;
    }
    counts.links += BATCH;
    counts.opened += opened.length;
  }
  console.log(counts);
  expect(counts.opened).toBeGreaterThan(counts.links / 10);
});
