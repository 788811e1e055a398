import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect, KERNEL, pack, test } from "./playground";

/** The links in the documentation are the golden ones: they must open for ever. */
const golden = readFileSync("docs/link-format.md", "utf8").match(/^[#?](?:v1|code)=[\w-]{40,}\S*$/gm);

test("the golden links open", async ({ page, pad }) => {
  const [least, everything, official] = golden;
  await page.goto(`./${least}`);
  await expect(pad.output).toContainText("hello()");

  await page.goto(`./${everything}`);
  await expect(pad.source).toContainText("public float gain");
  await expect(pad.field("Compiler flags")).toHaveValue("-DGAIN=2");
  await expect(pad.field("Entry point")).toHaveValue("scale");
  await expect(page.getByRole("region", { name: "Second output" })).toContainText("set 0, binding");
  await expect(pad.field("data elements")).toHaveValue("4");
  await pad.run();
  await expect(pad.row("data", 3)).toHaveText("6");

  await page.goto(`./${official}`);
  await expect(pad.field("Target")).toHaveValue("hlsl");
  await pad.run();
  await expect(pad.field("Printed text")).toHaveText("6 times 7 is 42");
});

test("a link holds the whole project and the compiler's version", async ({ page, pad }) => {
  await page.goto(`./${golden[1]}`);
  await expect(pad.source).toContainText("public float gain");
  const unpack = (link: string) => JSON.parse(inflateSync(Buffer.from(link.split("=")[1], "base64url")).toString());
  const version = /^version = "(.*)"/m.exec(readFileSync("Cargo.toml", "utf8"))[1];
  expect(unpack(await pad.link())).toEqual({ ...unpack(golden[1]), compiler: version });
});

test("a short link is stored on the server and opens", async ({ page, pad }) => {
  await pad.open(KERNEL, { view: { outputs: ["glsl"] } });
  await pad.button("Share").click();
  await pad.button("Make a short link").click();
  const link = await pad.field("Short link").inputValue();
  expect(link).toMatch(/\/s\/[\w-]+$/);
  await page.goto(link);
  await expect(pad.output).toContainText("local_size_x = 8");
});

const BAD_LINKS = {
  "is cut off": [`#v1=${pack(JSON.stringify({ files: [{ name: "a", text: KERNEL }] })).slice(0, -9)}`, "cut off"],
  "is not base64": ["#v1=%%%", "cut off or damaged"],
  "inflates past the limit": [`#v1=${pack(" ".repeat(2 << 20))}`, "over 1 MiB"],
  "holds something else": [`#v1=${pack('{"files":[{"name":"a","text":7}]}')}`, "files.0.text"],
  "holds no JSON": [`#v1=${pack("{files")}`, "not JSON"],
  "holds a number that no draft could keep": [
    `#v1=${pack('{"files":[{"name":"a","text":""}],"controls":{"gain":[1e999]}}')}`,
    "controls.gain.0",
  ],
  "is from a later version": ["#v2=abc", "link format v2"],
  "the server does not have": ["#s=AAAAAAAAAAAAAAAA", "no such link"],
};

for (const [fault, [link, message]] of Object.entries(BAD_LINKS)) {
  test(`a link that ${fault} gets a message`, async ({ page, pad }) => {
    await page.goto(`./${link}`);
    await expect(pad.notice).toContainText(message);
    await expect(pad.source).toContainText("Dusk");
  });
}

test("byte order marks before a link's text are dropped, however many", async ({ page, pad }) => {
  await page.goto(`./#v1=${pack(JSON.stringify({ files: [{ name: "a", text: "\uFEFF\uFEFF// One" }] }))}`);
  await expect(page).toHaveTitle("One – slangpad");
  await expect(pad.source).toHaveText("// One");
});

test("a bug report has the source, the command, the result and the link", async ({ page, pad }) => {
  await pad.open(`${KERNEL}// \`\`\`\n`, { flags: "-D 'A=1 2'", entry: "triple", view: { outputs: ["hlsl"] } });
  await pad.run();
  await expect(pad.status).toContainText("Ran on CPU");
  await pad.button("Share").click();
  await pad.button("Copy as bug report").click();
  await expect(pad.button("Copied")).toBeVisible();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toContain(`\`\`\`\`slang\n${KERNEL}`);
  expect(report).toContain("slangc main.slang -target hlsl -entry triple -D 'A=1 2'");
  expect(report).toContain("1000, 1003, 1006");
  expect(report).toContain(await pad.field("Link").inputValue());
});

test("markup in source, names and printed text stays text", async ({ page, pad }) => {
  const markup = "<em>x</em>";
  const text = `// ${markup}\n#warning ${markup}\n[numthreads(1, 1, 1)] void say() { printf("${markup}"); }`;
  await pad.open(text, { files: [{ name: `${markup}.slang`, text }] });
  await pad.run();
  await expect(pad.field("Printed text")).toHaveText(markup);
  await expect(pad.problems).toContainText(markup);
  await expect(pad.button(`${markup}.slang`)).toBeVisible();
  await expect(page.locator("em")).toHaveCount(0);
});
