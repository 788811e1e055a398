/** Where two runs of one program disagree. */

import type { RunResult } from "../compiler/launch";
import { Values } from "./values";

/** GPUs fuse multiplies with adds and have their own `sin`, so floats may differ by this share and still agree. */
const TOLERANCE: Record<string, number> = { half: 1e-2, float: 1e-4, double: 1e-9 };
const PIXEL_TOLERANCE = 2;
const LISTED = 8;

export interface Differences {
  compared: number;
  differing: number;
  /** The first few in each buffer: where, and the value from each run. */
  first: [place: string, left: string, right: string][];
}

function agree(a: number | bigint, b: number | bigint, tolerance = 0): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a === "bigint" || typeof b === "bigint" || !Number.isFinite(a - b)) return false;
  return Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a), Math.abs(b));
}

export function differences(left: RunResult, right: RunResult): Differences {
  const found: Differences = { compared: 0, differing: 0, first: [] };
  const scan = (
    count: number,
    same: (i: number) => boolean,
    describe: (i: number) => Differences["first"][0],
  ): void => {
    const before = found.differing;
    found.compared += count;
    for (let i = 0; i < count; i++) if (!same(i) && found.differing++ - before < LISTED) found.first.push(describe(i));
  };

  for (const buffer of left.buffers) {
    const other = right.buffers.find(({ name }) => name === buffer.name);
    const [a, b] = [new Values(buffer), other && new Values(other)];
    if (!b || a.rows !== b.rows) {
      scan(
        1,
        () => false,
        () => [buffer.name, `${a.rows} elements`, `${b?.rows ?? "no"} elements`],
      );
      continue;
    }
    // Each back end has its own layout, so columns are matched by position, not by offset.
    const pairs = a.columns.flatMap((column, i) => (b.columns[i] ? [[column, b.columns[i]] as const] : []));
    for (const [ours, theirs] of pairs) {
      const place = (row: number): string => `${buffer.name}[${row}]${ours.name.replace(/^\w/, ".$&")}`;
      scan(
        a.rows,
        (row) => agree(a.at(row, ours), b.at(row, theirs), TOLERANCE[ours.scalar]),
        (row) => [place(row), a.text(row, ours), b.text(row, theirs)],
      );
    }
  }

  if (left.image && right.image) {
    const { width, height, pixels } = left.image;
    const others = right.image.pixels;
    const colour = (all: Uint8Array, i: number): string => all.subarray(4 * i, 4 * i + 4).join(" ");
    scan(
      width * height,
      (i) =>
        [0, 1, 2, 3].every((c) => Math.abs((pixels[4 * i + c] ?? 0) - (others[4 * i + c] ?? 0)) <= PIXEL_TOLERANCE),
      (i) => [`pixel (${i % width}, ${Math.floor(i / width)})`, colour(pixels, i), colour(others, i)],
    );
  }

  // Threads print in no fixed order.
  const [ours = [], theirs = []] = [left, right].map(({ printed }) => printed.split("\n").filter(Boolean).sort());
  scan(
    Math.max(ours.length, theirs.length),
    (i) => ours[i] === theirs[i],
    (i) => ["printed text", ours[i] ?? "", theirs[i] ?? ""],
  );
  return found;
}
