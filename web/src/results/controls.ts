/** The sliders and colour pickers that a program asks for. */

import type { Input } from "../compiler/launch";
import { el } from "../dom";
import type { Workspace } from "../project/workspace";

type Change = (values: number[]) => void;

function slider(name: string, value: number, min: number, max: number, change: Change): HTMLElement {
  const shown = el("output", {}, String(Number(value.toPrecision(3))));
  const range = el("input", { type: "range", ariaLabel: name, min: String(min), max: String(max), step: "any" });
  range.valueAsNumber = value;
  range.oninput = () => {
    shown.value = String(Number(range.valueAsNumber.toPrecision(3)));
    change([range.valueAsNumber]);
  };
  return el("label", {}, name, shown, range);
}

function colourPicker(name: string, colour: number[], change: Change): HTMLElement {
  const hex = colour.map((part) =>
    Math.round(255 * Math.min(1, Math.max(0, part)))
      .toString(16)
      .padStart(2, "0"),
  );
  const picker = el("input", { type: "color", value: `#${hex.join("")}` });
  picker.oninput = () => change([1, 3, 5].map((start) => parseInt(picker.value.slice(start, start + 2), 16) / 255));
  return el("label", {}, name, picker);
}

export function controlFields(inputs: Input[], workspace: Workspace): HTMLElement[] {
  return inputs.flatMap(({ name, source }) => {
    const { controls } = workspace.project;
    const chosen = Object.hasOwn(controls, name) ? controls[name] : undefined;
    const change: Change = (values) =>
      workspace.update({ controls: { ...workspace.project.controls, [name]: values } });
    if (typeof source === "string") return [];
    if ("color" in source) return colourPicker(name, chosen ?? source.color.default, change);
    if (!("slider" in source)) return [];
    return slider(name, chosen?.[0] ?? source.slider.default, source.slider.min, source.slider.max, change);
  });
}
