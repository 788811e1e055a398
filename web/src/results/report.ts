/** A run as plain text, for a bug report. */

import type { RunResult } from "../compiler/launch";
import { Values } from "./values";

const LISTED_ROWS = 32;

export function resultText({ printed, buffers }: RunResult): string {
  const listings = buffers.map((buffer) => {
    const values = new Values(buffer);
    const rows = Array.from({ length: Math.min(values.rows, LISTED_ROWS) }, (_, row) => {
      const scalars = values.columns.map((column) => values.text(row, column));
      return scalars.length > 1 ? `(${scalars.join(", ")})` : scalars.join();
    });
    return `${buffer.name}: ${buffer.element.name}[${values.rows}] = ${rows.join(", ")}${values.rows > LISTED_ROWS ? ", …" : ""}\n`;
  });
  return printed + listings.join("");
}
