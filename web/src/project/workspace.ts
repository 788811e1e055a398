/** The open project. Views change it here and redraw from here; a project is never changed in place. */

import type { Project, View } from "./project";

export interface Change {
  project: Project;
  /** Whether another project took the last one's place. */
  opened: boolean;
  /** Whether any of these parts differs. All do, in a project just opened. */
  touches(...parts: (keyof Project)[]): boolean;
}

export class Workspace {
  private readonly listeners: ((change: Change) => void)[] = [];

  constructor(public project: Project) {}

  onChange(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  open(project: Project): void {
    this.replace(project, true);
  }

  update(parts: Partial<Project>): void {
    this.replace({ ...this.project, ...parts }, false);
  }

  show(parts: Partial<View>): void {
    this.update({ view: { ...this.project.view, ...parts } });
  }

  private replace(project: Project, opened: boolean): void {
    const before = this.project;
    this.project = project;
    const touches: Change["touches"] = (...parts) => opened || parts.some((part) => before[part] !== project[part]);
    for (const listener of this.listeners) listener({ project: this.project, opened, touches });
  }
}
