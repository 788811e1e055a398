/** One result buffer, as a table, a plot or a heat map. The choice and the scroll position outlast a run. */

import type { OutputBuffer } from "../compiler/launch";
import { el, fill, numberField, select, tabs } from "../dom";
import { heatMap, heatMapWidths, linePlot } from "./plots";
import { valueTable } from "./value-table";
import { Values } from "./values";

const FORMS = [
  ["table", "Table"],
  ["plot", "Plot"],
  ["heat", "Heat map"],
] as const;

type Form = (typeof FORMS)[number][0];

export class BufferCard {
  readonly element: HTMLElement;
  private readonly shape = el("span", { className: "muted" });
  private readonly figure = el("div");
  private readonly options = el("div", { className: "options" });
  private readonly table: ReturnType<typeof valueTable>;
  private readonly press: (form: Form) => void;
  private form: Form = "table";
  private heat = { width: 1, column: 0 };
  private values: Values | undefined;

  constructor(name: string) {
    const strip = el("div", { className: "tabs" });
    this.table = valueTable(`Values of ${name}`);
    this.press = tabs(strip, FORMS, (form) => {
      this.form = form;
      this.draw();
    });
    const header = el("header", {}, el("h3", {}, name), this.shape, strip);
    this.element = el(
      "section",
      { className: "card", ariaLabel: name },
      header,
      this.table[0],
      this.figure,
      this.options,
    );
  }

  show(buffer: OutputBuffer): void {
    const values = new Values(buffer);
    const shape = `${buffer.element.name}[${values.rows.toLocaleString("en")}]`;
    this.values = values;
    if (this.shape.textContent !== shape) {
      this.shape.textContent = shape;
      this.resetHeatOptions(values);
    }
    this.draw();
  }

  private resetHeatOptions({ rows, columns }: Values): void {
    this.heat = { width: Math.max(1, Math.ceil(Math.sqrt(rows))), column: 0 };
    const set = (parts: Partial<BufferCard["heat"]>): void => {
      Object.assign(this.heat, parts);
      this.draw();
    };
    const width = numberField("Row length", this.heat.width, (value) => set({ width: value }), heatMapWidths(rows));
    const choices = columns.map((column, index) => [String(index), column.name] as const);
    const field = columns.length > 1 && select("Field", choices, "0", (index) => set({ column: Number(index) }));
    fill(this.options, el("label", {}, "Row length", width), field);
  }

  private draw(): void {
    const { form, values } = this;
    const [table, showValues] = this.table;
    if (!values) return;
    this.press(form);
    table.hidden = form !== "table";
    this.options.hidden = form !== "heat";
    const column = values.columns[this.heat.column];
    if (form === "table") showValues(values);
    fill(
      this.figure,
      form === "plot" && linePlot(values, this.element.clientWidth),
      form === "heat" && column && heatMap(values, column, this.heat.width),
    );
  }
}
