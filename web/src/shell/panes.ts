/** Sizes the panes on a wide screen, and switches between them on a phone. */

import { byId, tabs } from "../dom";

const PANES = [
  ["source", "Source"],
  ["output", "Output"],
  ["results", "Results"],
] as const;

const press = tabs(byId("pane-tabs"), PANES, showPane);

export function showPane(pane: (typeof PANES)[number][0]): void {
  document.body.dataset.pane = pane;
  press(pane);
  if (pane !== "results") expand(false);
}

/** Gives the results the whole of a wide screen. */
function expand(expanded: boolean): void {
  byId("expand").ariaPressed = String(expanded);
  document.body.classList.toggle("expanded", expanded);
}

function splitter(handle: HTMLElement, parent: HTMLElement, vertical: boolean, start: number): void {
  const move = (percent: number): void => {
    handle.ariaValueNow = String(Math.round(Math.min(90, Math.max(10, percent))));
    parent.style.setProperty("--split", `${handle.ariaValueNow}%`);
  };
  Object.assign(handle, { role: "separator", tabIndex: 0, ariaOrientation: vertical ? "vertical" : "horizontal" });
  handle.ariaValueNow = String(start);
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = parent.getBoundingClientRect();
    move(100 * (vertical ? (event.clientX - box.left) / box.width : (event.clientY - box.top) / box.height));
  };
  handle.onkeydown = ({ key }) => {
    if (key.startsWith("Arrow")) move(Number(handle.ariaValueNow) + (/Left|Up/.test(key) ? -4 : 4));
  };
}

export function setUpPanes(): void {
  splitter(byId("column-splitter"), byId("columns"), true, 50);
  splitter(byId("row-splitter"), byId("rows"), false, 46);
  byId("expand").onclick = () => expand(!document.body.classList.contains("expanded"));
  showPane("source");
}
