/** What a run gave: its faults, its picture, its printed text, its buffers and its kernels' statistics. */

import type { KernelStatistics, Outcome } from "../compiler/answers";
import { button, type Child, el, fill, hint, table } from "../dom";
import { type GoTo, problemList } from "../editor/problems";
import { BufferCard } from "./buffer-card";
import { Picture } from "./picture";

export function milliseconds(value: number): string {
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(2))} ms`;
}

function statistics(kernels: KernelStatistics[]): HTMLElement {
  const rows = kernels.map((kernel) => [
    kernel.name,
    milliseconds(kernel.milliseconds),
    String(kernel.registers),
    `${kernel.sharedBytes} B`,
    `${kernel.localBytes} B`,
    `${Math.round(100 * kernel.occupancy)}%`,
  ]);
  return table(["Kernel", "Time", "Registers", "Shared", "Local", "Occupancy"], rows);
}

export class ResultSheet {
  readonly picture = new Picture();
  readonly controls = el("div", { className: "controls" });
  readonly stage = el("div", { className: "stage" }, this.picture.canvas, this.controls);
  private readonly messages = el("div", { role: "log", ariaLabel: "Messages of the run" });
  private readonly printed = el("pre", { className: "printed", ariaLabel: "Printed text", tabIndex: 0 });
  private readonly kernels = el("div");
  private readonly grid = el("div", { className: "cards" });
  private cards = new Map<string, BufferCard>();
  readonly element = el(
    "div",
    { className: "sheet" },
    this.messages,
    this.stage,
    this.printed,
    this.kernels,
    this.grid,
  );

  constructor(private readonly goTo: GoTo) {}

  say(...contents: Child[]): void {
    fill(this.messages, ...contents);
  }

  /** A still of the picture, which stands for it until a run shows something. */
  offer(picture: string, run: () => void): void {
    const poster = button("", run, { className: "poster", ariaLabel: "Play" });
    this.say(fill(poster, el("img", { src: picture, alt: "" })));
  }

  /** An edit outdates the still. */
  withdrawOffer(): void {
    if (this.messages.querySelector(".poster")) this.clear();
  }

  clear(): void {
    this.picture.reset();
    this.show({ diagnostics: [], result: null });
    this.say(hint("Press Run to see the program's buffers, printed text and picture here."));
  }

  show({ diagnostics, result, kernels = [] }: Outcome): void {
    const empty = result && !result.image && !result.printed && result.buffers.length === 0;
    this.say(
      ...problemList(diagnostics, this.goTo),
      empty && hint("The program ran. It has no writable buffer, and printed nothing."),
    );
    this.picture.show(result?.image);
    this.printed.textContent = (result?.printed ?? "") + (result?.printedTruncated ? "\n(The rest was dropped.)" : "");
    fill(this.kernels, kernels.length > 0 && statistics(kernels));

    const buffers = result?.buffers ?? [];
    const cards = buffers.map(({ name }) => [name, this.cards.get(name) ?? new BufferCard(name)] as const);
    const elements = cards.map(([, card]) => card.element);
    this.cards = new Map(cards);
    const inPlace =
      elements.length === this.grid.children.length && elements.every((card, i) => card === this.grid.children[i]);
    if (!inPlace) fill(this.grid, ...elements);
    buffers.forEach((buffer, i) => cards[i]?.[1].show(buffer));
  }
}
