/** A buffer as a table. Only the rows in sight exist, so its cost does not grow with the buffer. */

import { el, fill, table } from "../dom";
import type { Values } from "./values";

/** Browsers cap an element's height, so past this a pixel of scrolling moves by more than its share of a row. */
const TALLEST = 8_000_000;
const ROW_HEIGHT = 24;
const COLUMN_LIMIT = 64;

/** Returns the table, and a function that shows newer values at the same scroll position. */
export function valueTable(name: string): [HTMLElement, (values: Values) => void] {
  const inSight = el("div", { className: "in-sight" });
  const spacer = el("div", {}, inSight);
  const scroller = el("div", { className: "value-table", tabIndex: 0, role: "group", ariaLabel: name }, spacer);
  let values: Values | undefined;

  function draw(): void {
    if (!values) return;
    const shown = values;
    const rowHeight = ROW_HEIGHT * (parseFloat(getComputedStyle(scroller).fontSize) / 13);
    spacer.style.height = `${Math.min((shown.rows + 1) * rowHeight, TALLEST)}px`;
    const fitting = Math.min(shown.rows, Math.max(1, Math.floor(scroller.clientHeight / rowHeight + 0.1) - 1));
    const travel = scroller.scrollHeight - scroller.clientHeight;
    const first = travel > 0 ? Math.round(Math.min(1, scroller.scrollTop / travel) * (shown.rows - fitting)) : 0;
    const columns = shown.columns.slice(0, COLUMN_LIMIT);
    const head = ["index", ...columns.map((column) => column.name || "value")];
    if (shown.columns.length > COLUMN_LIMIT) head.push(`and ${shown.columns.length - COLUMN_LIMIT} more`);
    const rows = Array.from({ length: fitting }, (_, i) => first + i);
    const cells = rows.map((row) => [String(row), ...columns.map((column) => shown.text(row, column))]);
    fill(inSight, table(head, cells));
  }

  scroller.onscroll = draw;
  new ResizeObserver(draw).observe(scroller);
  return [
    scroller,
    (newer) => {
      values = newer;
      draw();
    },
  ];
}
