/** The picture that a program draws, and the mouse and keys that it reads. */

import type { Frame, Image, PictureInput } from "../compiler/launch";
import { el } from "../dom";

export class Picture {
  readonly canvas = el("canvas", {
    className: "picture",
    tabIndex: 0,
    role: "img",
    ariaLabel: "Picture",
    hidden: true,
  });
  /** While this is set, a click chooses a pixel and the program does not see it. */
  onPick: ((x: number, y: number) => void) | undefined;
  private position: [number, number] = [0, 0];
  private clicked: [number, number] = [0, 0];
  private drag: [number, number] = [0, 0];
  private held = false;
  private justClicked = false;
  /** The `key` of each `code` that is down. */
  private readonly keys = new Map<string, string>();

  constructor() {
    const { canvas } = this;
    let last = { clientX: 0, clientY: 0 };
    canvas.onpointerdown = (event) => {
      const pixel = this.pixelAt(event);
      if (this.onPick) return this.onPick(...pixel);
      canvas.setPointerCapture(event.pointerId);
      this.position = this.clicked = pixel;
      this.held = this.justClicked = true;
      last = event;
    };
    canvas.onpointermove = (event) => {
      if (!this.held) return;
      const [scale, [x, y]] = [canvas.width / canvas.clientWidth, this.drag];
      this.drag = [x + scale * (event.clientX - last.clientX), y + scale * (event.clientY - last.clientY)];
      this.position = this.pixelAt(event);
      last = event;
    };
    canvas.onlostpointercapture = () => (this.held = false);
    canvas.onkeydown = (event) => {
      this.keys.set(event.code, event.key);
      if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
    };
    canvas.onkeyup = (event) => this.keys.delete(event.code);
    canvas.onblur = () => this.keys.clear();
  }

  /** Forgets what the user did to the last program's picture. */
  reset(): void {
    this.position = this.clicked = this.drag = [0, 0];
  }

  show(image: Image | null | undefined): void {
    const { canvas } = this;
    canvas.hidden = !image;
    if (!image) return;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height });
    }
    canvas.style.setProperty("--aspect", String(image.width / image.height));
    canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(image.pixels), image.width), 0, 0);
  }

  /** The input for the next frame. A click counts as new in one frame alone. */
  takeInput(): PictureInput {
    const signed = (value: number, positive: boolean): number => (positive ? Math.max(value, 0.5) : -value);
    const [x, y] = this.clicked;
    const mouse: Frame["mouse"] = [
      ...this.position,
      signed(x, this.held || this.justClicked),
      signed(y, this.justClicked),
    ];
    this.justClicked = false;
    return { mouse, drag: this.drag, keys: [...this.keys].flat() };
  }

  private pixelAt({ offsetX, offsetY }: PointerEvent): [number, number] {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    const scaled = (share: number, size: number): number => Math.min(size - 1, Math.max(0, Math.floor(share * size)));
    return [scaled(offsetX / clientWidth, width), scaled(offsetY / clientHeight, height)];
  }
}
