/** The inputs panel: whatever the source leaves open, such as buffer sizes, uniforms and the dispatch size. */

import type { Adjustable, Pattern } from "../compiler/launch";
import { button, type Child, el, hint, numberField, select } from "../dom";
import type { Inputs } from "../project/project";
import type { Workspace } from "../project/workspace";

const PATTERNS = [
  ["zeros", "Zeros"],
  ["ones", "Ones"],
  ["index", "0, 1, 2, …"],
  ["random", "Random"],
] as const;

const COUNT = [1, 2 ** 31 - 1] as const;

/** A field for each number. `change` gets them all. */
function numberFields<List extends number[]>(
  labels: string[],
  values: List,
  change: (values: List) => void,
  range?: readonly [number, number],
): HTMLElement[] {
  let current = values;
  return values.map((value, i) =>
    numberField(labels[i] ?? "", value, (next) => change((current = current.with(i, next) as List)), range),
  );
}

function row(
  adjustable: Adjustable,
  seed: number,
  workspace: Workspace,
): [label: Child[], fields: Child[]] | undefined {
  const inputs = (): Inputs => workspace.project.inputs;
  const set = (parts: Inputs): void => workspace.update({ inputs: { ...inputs(), ...parts } });
  const typed = (name: string, type: string): Child[] => [
    el("code", {}, name),
    el("span", { className: "muted" }, ` ${type}`),
  ];

  if ("groups" in adjustable) {
    const labels = ["x", "y", "z"].map((axis) => `Thread groups ${axis}`);
    return [["Thread groups"], numberFields(labels, adjustable.groups, (groups) => set({ groups }), COUNT)];
  }
  if ("canvas" in adjustable) {
    const labels = ["Picture width", "Picture height"];
    return [["Picture size"], numberFields(labels, adjustable.canvas, (canvas) => set({ canvas }), COUNT)];
  }
  if ("uniform" in adjustable) {
    const { name, element, values } = adjustable.uniform;
    const labels = element.columns.map((column) => `${name} ${column.name}`.trim());
    const fields = numberFields(labels, values, (next) => set({ uniforms: { ...inputs().uniforms, [name]: next } }));
    const named = fields.map((field, i) => el("label", { className: "muted" }, element.columns[i]?.name, field));
    return [typed(name, element.name), named];
  }
  if ("buffer" in adjustable) {
    const { name, element } = adjustable.buffer;
    let { setting } = adjustable.buffer;
    const change = (parts: { count?: number; pattern?: Pattern }): void =>
      set({ buffers: { ...inputs().buffers, [name]: (setting = { ...setting, ...parts }) } });
    const pattern = typeof setting.pattern === "string" ? setting.pattern : "random";
    return [
      typed(name, `${element.name}[]`),
      [
        numberField(`${name} elements`, setting.count, (count) => change({ count }), COUNT),
        select(`${name} contents`, PATTERNS, pattern, (next) =>
          change({ pattern: next === "random" ? { random: { seed } } : next }),
        ),
      ],
    ];
  }
  return undefined;
}

/** `adjustables` is missing if there is no plan, which an input past a limit can cause. */
export function inputsSheet(adjustables: Adjustable[] | undefined, workspace: Workspace): Child[] {
  const cells = (adjustables ?? []).flatMap((adjustable, index) => {
    const [label, fields] = row(adjustable, index, workspace) ?? [];
    return label && fields ? [el("span", {}, ...label), el("div", { className: "options" }, ...fields)] : [];
  });
  const reset = el(
    "div",
    {},
    button("Reset to defaults", () => workspace.update({ inputs: {} })),
  );
  if (cells.length > 0 || !adjustables) return [el("div", { className: "fields" }, ...cells), reset];
  return [hint("The source sets every input. Buffers and uniforms with no attribute would appear here.")];
}
