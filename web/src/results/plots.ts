/** A buffer as a line plot or a heat map. Values that are not finite are left out. */

import type { Column } from "../compiler/launch";
import { el } from "../dom";
import type { Values } from "./values";

const SERIES = ["#7a6ff0", "#e8873a", "#1fa58a", "#dd5588", "#3d9be9", "#a0a02a"];
const HEAT = [
  [13, 8, 60],
  [110, 30, 140],
  [205, 70, 105],
  [250, 150, 50],
  [252, 250, 170],
];

function extent(values: Values, columns: Column[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const column of columns) {
    for (let row = 0; row < values.rows; row++) {
      const value = Number(values.at(row, column));
      if (!Number.isFinite(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 0];
}

function figure(canvas: HTMLCanvasElement, [low, high]: [number, number], ...legend: Node[]): HTMLElement {
  const range = `from ${Number(low.toPrecision(5))} to ${Number(high.toPrecision(5))}`;
  return el("figure", {}, canvas, el("figcaption", {}, range, ...legend));
}

export function linePlot(values: Values, cssWidth: number): HTMLElement {
  const columns = values.columns.slice(0, SERIES.length);
  const [low, high] = extent(values, columns);
  const [width, height, margin] = [2 * Math.max(cssWidth, 200), 320, 8];
  const canvas = el("canvas", { width, height, className: "plot", role: "img", ariaLabel: "Line plot" });
  const pen = canvas.getContext("2d");
  const legend = columns.map((column, series) => {
    const label = el("span", {}, column.name);
    label.style.color = SERIES[series] ?? "";
    if (!pen) return label;
    Object.assign(pen, { strokeStyle: SERIES[series], lineWidth: 3, lineJoin: "round", lineCap: "round" });
    pen.beginPath();
    // Where many rows share a pixel, their least and greatest stand for them, so that no spike is lost.
    const perPixel = Math.ceil(values.rows / width);
    for (let start = 0; start < values.rows; start += perPixel) {
      let [least, greatest] = [Infinity, -Infinity];
      for (let row = start; row < Math.min(start + perPixel, values.rows); row++) {
        const value = Number(values.at(row, column));
        if (Number.isFinite(value)) [least, greatest] = [Math.min(least, value), Math.max(greatest, value)];
      }
      if (least > greatest) continue;
      const x = margin + (start / Math.max(values.rows - 1, 1)) * (width - 2 * margin);
      for (const value of [least, greatest]) {
        pen.lineTo(x, margin + (high > low ? (high - value) / (high - low) : 0.5) * (height - 2 * margin));
      }
    }
    pen.stroke();
    return label;
  });
  return figure(canvas, [low, high], ...legend);
}

/** The narrowest and widest maps whose sides a canvas can have. */
export function heatMapWidths(rows: number): [number, number] {
  return [Math.max(1, Math.ceil(rows / 16384)), Math.max(1, Math.min(rows, 16384))];
}

export function heatMap(values: Values, column: Column, width: number): HTMLElement {
  const [low, high] = extent(values, [column]);
  const image = new ImageData(width, Math.max(1, Math.ceil(values.rows / width)));
  for (let row = 0; row < values.rows; row++) {
    const value = Number(values.at(row, column));
    if (!Number.isFinite(value)) continue;
    const position = high > low ? ((value - low) / (high - low)) * (HEAT.length - 1) : 0;
    const stop = Math.min(Math.floor(position), HEAT.length - 2);
    for (let channel = 0; channel < 3; channel++) {
      const [from = 0, to = 0] = [HEAT[stop]?.[channel], HEAT[stop + 1]?.[channel]];
      image.data[4 * row + channel] = from + (to - from) * (position - stop);
    }
    image.data[4 * row + 3] = 255;
  }
  const canvas = el("canvas", { width, height: image.height, className: "heat", role: "img", ariaLabel: "Heat map" });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return figure(canvas, [low, high]);
}
