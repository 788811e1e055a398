/** The project's files as tabs: open, add, rename, remove, reorder by dragging, and drop in from the desktop. */

import type { SourceFile } from "../compiler/answers";
import { button, byId, el, fill, messageOf } from "../dom";
import { FILE_LIMIT, openFile, plainText, SIZE_LIMIT } from "../project/project";
import type { Workspace } from "../project/workspace";
import { notify } from "../shell/notice";

const DRAGGED_TAB = "application/x-slangpad-file";
const ENTRY_POINT = /\[\s*(numthreads|shader)\s*\(|\bvoid\s+(main|mainImage|printMain)\s*\(/i;

export class FileTabs {
  private readonly strip = byId("files");
  private drawn = "";

  constructor(private readonly workspace: Workspace) {
    workspace.onChange(() => {
      const { project } = workspace;
      const state = JSON.stringify([project.files.map((file) => file.name), openFile(project).name]);
      if (state !== this.drawn) this.draw();
      this.drawn = state;
    });
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    // In the capture phase, or the editor would paste the file's text at the cursor.
    addEventListener("drop", (event) => void this.dropFiles(event), true);
  }

  private get files(): SourceFile[] {
    return this.workspace.project.files;
  }

  private set(files: SourceFile[], file: string): void {
    this.workspace.update({ files, view: { ...this.workspace.project.view, file } });
  }

  private draw(): void {
    const open = openFile(this.workspace.project).name;
    const focused = this.strip.contains(document.activeElement);
    const tabs = this.files.map(({ name }) => this.tab(name, name === open));
    fill(
      this.strip,
      ...tabs,
      button("+", () => this.add({ name: "module.slang", text: "" }), { ariaLabel: "Add a file", title: "Add a file" }),
      tabs.length > 1 &&
        button("−", () => this.remove(open), { ariaLabel: "Remove this file", title: "Remove this file" }),
    );
    if (focused) tabs.find((tab) => tab.ariaPressed === "true")?.focus();
  }

  private tab(name: string, open: boolean): HTMLButtonElement {
    const tab = button(name, () => (open ? this.rename(tab, name) : this.workspace.show({ file: name })), {
      ariaPressed: String(open),
      title: [name === this.files[0]?.name && "The first file is the one compiled.", open && "Click to rename."]
        .filter(Boolean)
        .join(" "),
      draggable: true,
      ondragstart: (event) => event.dataTransfer?.setData(DRAGGED_TAB, name),
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => this.move(event.dataTransfer?.getData(DRAGGED_TAB), name),
    });
    return tab;
  }

  /** A name that is taken gets a number, so that no file is ever replaced. */
  private add({ name: wanted, text }: SourceFile, place = this.files.length): void {
    if (this.files.length >= FILE_LIMIT) return notify(`A project holds at most ${FILE_LIMIT} files.`);
    let name = wanted;
    for (let n = 2; this.files.some((file) => file.name === name); n++) name = wanted.replace(/(\.[^.]*)?$/, `${n}$1`);
    this.set(this.files.toSpliced(place, 0, { name, text }), name);
  }

  private remove(name: string): void {
    if (this.files.some((file) => file.name === name && file.text.trim()) && !confirm(`Remove ${name}?`)) return;
    this.set(
      this.files.filter((file) => file.name !== name),
      "",
    );
  }

  private move(dragged: string | undefined, onto: string): void {
    const file = this.files.find(({ name }) => name === dragged);
    const place = this.files.findIndex(({ name }) => name === onto);
    if (file) this.set(this.files.filter((other) => other !== file).toSpliced(place, 0, file), file.name);
  }

  private rename(tab: HTMLElement, old: string): void {
    const field = el("input", { value: old, ariaLabel: "File name", spellcheck: false });
    const finish = (name: string): void => {
      field.onblur = null;
      this.draw();
      if (!name || name === old) return;
      if (this.files.some((file) => file.name === name)) return notify(`There is already a file named ${name}.`);
      this.set(
        this.files.map((file) => (file.name === old ? { ...file, name } : file)),
        name,
      );
    };
    field.onblur = () => finish(field.value.trim());
    field.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      finish(event.key === "Enter" ? field.value.trim() : old);
    };
    tab.replaceWith(field);
    field.focus();
    field.setSelectionRange(0, old.replace(/\.[^.]*$/, "").length);
  }

  /** The first file is the one compiled, so a whole program goes there, and a module after the others. */
  private async dropFiles(event: DragEvent): Promise<void> {
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    for (const file of dropped) {
      await read(file).then(
        (text) => this.add({ name: file.name, text }, ENTRY_POINT.test(text) ? 0 : undefined),
        (error: unknown) => notify(`${file.name} was not opened. ${messageOf(error)}`),
      );
    }
  }
}

async function read(file: File): Promise<string> {
  if (file.size > SIZE_LIMIT) throw new Error(`It is over the limit of ${SIZE_LIMIT >> 20} MiB.`);
  // FileReader follows a byte order mark, so UTF-16 from a Windows editor reads correctly; `File.text` does not.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
  if (text.includes("\0")) throw new Error("It is not text, or it is UTF-16 without a byte order mark.");
  return plainText(text);
}
