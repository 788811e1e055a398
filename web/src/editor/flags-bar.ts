/** The entry point picker and the flags box. */

import type { Compiled } from "../compiler/answers";
import { flagsOf } from "../compiler/request";
import { byId, setOptions } from "../dom";
import type { Workspace } from "../project/workspace";

export class FlagsBar {
  private readonly picker = byId<HTMLSelectElement>("entry");
  private readonly box = byId<HTMLInputElement>("flags");
  private drawn = "";

  constructor(private readonly workspace: Workspace) {
    this.picker.onchange = () => workspace.update({ entry: this.picker.value });
    this.box.oninput = () => void this.edited();
    workspace.onChange(({ project, opened }) => {
      if (!opened) return;
      this.box.value = project.flags;
      this.offer([]);
    });
  }

  /** A `-target` in a pasted command chooses the first output pane's. */
  private async edited(): Promise<void> {
    const before = flagsOf(this.workspace.project);
    this.workspace.update({ flags: this.box.value });
    const [old, { target }] = await Promise.all([before, flagsOf(this.workspace.project)]);
    if (target && target !== old.target)
      this.workspace.show({ outputs: this.workspace.project.view.outputs.with(0, target) });
  }

  offer(entryPoints: Compiled["entryPoints"]): void {
    const { entry, flags } = this.workspace.project;
    const choices = new Map([["", "All entry points"]]);
    for (const { name, stage } of entryPoints) choices.set(name, stage === "compute" ? name : `${name} (${stage})`);
    if (!choices.has(entry)) choices.set(entry, entry);
    this.picker.hidden = /(^|\s)-entry\s/.test(flags);
    const state = JSON.stringify([[...choices], entry]);
    if (state !== this.drawn) setOptions(this.picker, [...choices], entry);
    this.drawn = state;
  }
}
