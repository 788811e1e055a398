/** Beside the status line while there is a picture: its size, and a way to save it. */

import type { Image } from "../compiler/launch";
import { button, byId, el, fill, select, setOptions } from "../dom";
import type { Workspace } from "../project/workspace";

const SIZES = ["480 × 300", "960 × 600", "1920 × 1200"];

export class PictureTools {
  private readonly element = byId("picture-tools");
  private readonly sizes = select("Picture size", [], "", (size: string) => this.resize(size));

  constructor(
    private readonly workspace: Workspace,
    canvas: HTMLCanvasElement,
  ) {
    const save = (): void => el("a", { href: canvas.toDataURL(), download: "picture.png" }).click();
    fill(this.element, this.sizes, button("Save", save, { className: "quiet", title: "Save the picture as a PNG" }));
  }

  /** A picture whose size the source fixes is not `resizable`. */
  show(image: Image | null | undefined, resizable: boolean): void {
    this.element.hidden = !image;
    this.sizes.hidden = !resizable;
    const size = image && `${image.width} × ${image.height}`;
    if (!size || size === this.sizes.dataset.shown) return;
    this.sizes.dataset.shown = size;
    setOptions(
      this.sizes,
      [...new Set([...SIZES, size])].map((label) => [label, label]),
      size,
    );
  }

  private resize(size: string): void {
    const [width = 1, height = 1] = size.split("×").map(Number);
    this.workspace.update({ inputs: { ...this.workspace.project.inputs, canvas: [width, height] } });
  }
}
