/** The share dialog: a link, a short link, an iframe and a bug report. Nothing leaves the browser until asked. */

import { compiler } from "../compiler/client";
import { requestOf } from "../compiler/request";
import { button, el, fill, hint, messageOf } from "../dom";
import { encodeLink } from "../project/link";
import type { Project } from "../project/project";
import { parseChoice } from "../output/pane";
import { createShortLink, serverInfo } from "../server";
import { copyButton } from "./clipboard";
import { openDialog } from "./dialog";
import { pageAddress } from "./navigation";
import { notify } from "./notice";

/** A titled block of a bug report. */
export type Block = [title: string, language: string, text: string];

/** A Markdown code block whose fence is longer than any run of backticks inside it. */
function fenced([title, language, text]: Block): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `**${title.replace(/[\\`*_<>[\]\n]/g, "\\$&")}**\n\n${fence}${language}\n${text.trimEnd()}\n${fence}\n`;
}

async function bugReport(project: Project, link: string, results: Block[]): Promise<string> {
  const { target } = parseChoice(project.view.outputs[0] ?? "");
  const command = await requestOf(project, target).then(
    ({ files, args }) => {
      const main = files.some(({ name }) => args.includes(name)) ? [] : files.slice(0, 1).map(({ name }) => name);
      return compiler.call("joinFlags", ["slangc", ...main, ...args]);
    },
    () => project.flags,
  );
  const blocks: Block[] = [
    ...project.files.map(({ name, text }): Block => [name, "slang", text]),
    ["Command", "sh", command],
    ...results.filter(([, , text]) => text.trim()),
  ];
  return `${blocks.map(fenced).join("\n")}\n[Open in slangpad ${project.compiler}](${link})\n`;
}

function linkRow(label: string, link: string): HTMLElement {
  const field = el("input", { readOnly: true, value: link, ariaLabel: label, onfocus: () => field.select() });
  return el(
    "div",
    { className: "link" },
    field,
    copyButton(`Copy ${label.toLowerCase()}`, () => link, "primary"),
  );
}

export async function openShare(current: Project, results: Block[]): Promise<void> {
  try {
    const project = { ...current, compiler: (await compiler.call("about")).version };
    const fragment = await encodeLink(project);
    const link = pageAddress() + fragment;
    const frame = el("iframe", {
      src: `${pageAddress()}?embed${fragment}`,
      title: "slangpad",
      width: "100%",
      height: "520",
    });
    const short = el("div");
    const shorten = button(
      "Make a short link",
      () => {
        createShortLink(project).then(
          (id) => fill(short, linkRow("Short link", new URL(`s/${id}`, pageAddress()).href)),
          (error: unknown) => fill(short, el("p", { className: "error" }, messageOf(error))),
        );
      },
      { hidden: true, title: "Stores the project on this server" },
    );
    void serverInfo.then((info) => (shorten.hidden = !info));
    openDialog(
      "Share",
      hint("The link holds the files, flags, inputs and view. Nothing is stored on a server."),
      linkRow("Link", link),
      short,
      el(
        "div",
        { className: "options" },
        copyButton("Copy as bug report", () => bugReport(project, link, results)),
        copyButton("Copy embed code", () => frame.outerHTML),
        shorten,
      ),
    );
  } catch (error) {
    notify(`No link was made. ${messageOf(error)}`);
  }
}
