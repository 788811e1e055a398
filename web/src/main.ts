/** Puts the page together. */

import type { Message, SourceLine } from "./compiler/answers";
import { compiler } from "./compiler/client";
import { byId, fill } from "./dom";
import { Editor } from "./editor/editor";
import { FileTabs } from "./editor/file-tabs";
import { FlagsBar } from "./editor/flags-bar";
import { intelligence } from "./editor/intelligence";
import { type GoTo, problemList } from "./editor/problems";
import { firstScreen, later } from "./later";
import { Outputs } from "./output/outputs";
import { encodeLink } from "./project/link";
import { singleFile, titleOf } from "./project/project";
import { Workspace } from "./project/workspace";
import { ResultsPanel } from "./results/panel";
import { resultText } from "./results/report";
import { showLesson } from "./shell/lesson";
import { embedded, Navigation, pageAddress } from "./shell/navigation";
import { setUpPanes, showPane } from "./shell/panes";
import { applyPreferences, openSettings } from "./shell/settings";
import type { Block } from "./shell/share";

// The download begins here, while the rest of the page is set up. A failure shows at the first compile.
compiler.call("about").catch(() => undefined);

applyPreferences();
setUpPanes();
document.body.classList.toggle("embed", embedded);

const workspace = new Workspace(singleFile(""));
const navigation = new Navigation(workspace);
const messages: Record<"compile" | "run", Message[]> = { compile: [], run: [] };

const goTo: GoTo = (location) => editor.goTo(location);
const underline = (source: keyof typeof messages, list: Message[]): void => {
  if (list.length === 0 && messages[source].length === 0) return;
  messages[source] = list;
  editor.underline([...messages.compile, ...messages.run]);
};

const editor: Editor = new Editor(
  workspace,
  { pointed: (line, reveal) => light(line, reveal, false), editing: (files) => outputs.headStart.begin(files) },
  intelligence(workspace, goTo),
);
const flagsBar = new FlagsBar(workspace);
const results = new ResultsPanel(workspace, { goTo, reported: (list) => underline("run", list) });
const outputs: Outputs = new Outputs(workspace, {
  pointed: (line, reveal) => light(line, reveal, true),
  compiled(list, entryPoints) {
    underline("compile", list);
    const problems = byId("problems");
    if (list.length > 0 || problems.firstChild) fill(problems, ...problemList(list, goTo));
    firstScreen.resolve();
    if (entryPoints) flagsBar.offer(entryPoints);
  },
});
new FileTabs(workspace);

/** The side that was clicked stays where it is. */
function light(line: SourceLine | undefined, reveal: boolean, fromOutput: boolean): void {
  editor.light(line, reveal && fromOutput);
  outputs.light(line, reveal && !fromOutput);
}

function warmUp(): void {
  outputs.headStart.warmUp().catch(() => undefined);
}

function share(): void {
  const rendered = (list: Message[]): string => list.map((message) => message.rendered).join("\n");
  const { outcome, backend } = results.last ?? {};
  const blocks: Block[] = [["Diagnostics", "text", rendered(messages.compile)]];
  if (outputs.first?.currentCode) blocks.push(["Output", outputs.first.choice.target, outputs.first.currentCode]);
  if (outcome && backend) {
    blocks.push([
      `Result on ${backend.name}`,
      "text",
      rendered(outcome.diagnostics) + (outcome.result ? resultText(outcome.result) : ""),
    ]);
  }
  later(
    () => import("./shell/share"),
    ({ openShare }) => void openShare(workspace.project, blocks),
  );
}

workspace.onChange(({ project, opened, touches }) => {
  const { example, draft } = navigation;
  const title = touches("files") && titleOf(project, example);
  if (title !== false && title !== byId("title").textContent)
    document.title = `${(byId("title").textContent = title)} – slangpad`;
  if (embedded)
    void encodeLink(project).then((link) => (byId<HTMLAnchorElement>("open-full").href = pageAddress() + link));
  if (!opened) return;
  showLesson(example);
  showPane("source");
  if (!example || draft || example.tour) return;
  // Only the user starts the GPU, which a drawing needs.
  if (example.section !== "drawing") void results.runner.preview();
  else if (example.picture) results.offer(example.picture);
});

byId("open-examples").onclick = () =>
  later(
    () => import("./shell/library"),
    ({ openGallery }) => openGallery(),
  );
byId("open-lessons").onclick = () =>
  later(
    () => import("./shell/library"),
    ({ openLessons }) => openLessons(),
  );
byId("open-drafts").onclick = () =>
  later(
    () => import("./shell/library"),
    ({ openDrafts }) => openDrafts(navigation),
  );
byId("open-settings").onclick = openSettings;
byId("open-share").onclick = share;
byId("run").onclick = () => results.run();
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
  if (event.key === "Enter") {
    // A field reports its value when it loses the focus, which a shortcut does not take from it.
    if (event.target instanceof HTMLInputElement) event.target.dispatchEvent(new Event("change"));
    results.run();
  } else if (event.key === "s") share();
  else return;
  event.preventDefault();
});

for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => firstScreen.resolve(), { once: true });

await navigation.follow();

await firstScreen.promise;
// A course page may embed many, and most are only read.
if (embedded && !document.hasFocus()) addEventListener("focus", warmUp, { once: true });
else warmUp();

// The service worker fetches all the rest, so it comes last. Without one, as on a plain-HTTP address, the page works
// but not offline.
if (import.meta.env.PROD && "serviceWorker" in navigator)
  navigator.serviceWorker.register("sw.js").catch(() => undefined);
