/** The launch plan and the run result, as `slangpad-launch` serialises them. */

export type Scalar = "bool" | `${"int" | "uint"}${8 | 16 | 32 | 64}` | "half" | "float" | "double";
export type Triple = [number, number, number];
export type Pattern = "zeros" | "ones" | "index" | { random: { seed: number } };

export interface Column {
  name: string;
  scalar: Scalar;
  offset: number;
}

export interface ElementType {
  name: string;
  stride: number;
  columns: Column[];
}

export interface OutputBuffer {
  name: string;
  element: ElementType;
  bytes: Uint8Array;
}

export interface Image {
  width: number;
  height: number;
  pixels: Uint8Array<ArrayBuffer>;
}

export type Timings = Partial<Record<"translate" | "compile" | "upload" | "kernel" | "download", number | null>>;

export interface Asset {
  bytes: Uint8Array;
  size?: [number, number];
}

export interface Settings {
  groups?: Triple;
  canvas?: [number, number];
  buffers?: Record<string, { count: number; pattern: Pattern }>;
  uniforms?: Record<string, number[]>;
  assets?: Record<string, Asset>;
}

export type Adjustable =
  | { groups: Triple }
  | { canvas: [number, number] }
  | { buffer: { name: string; element: ElementType; setting: { count: number; pattern: Pattern } } }
  | { uniform: { name: string; element: ElementType; values: number[] } }
  | { asset: { url: string; image: boolean; supplied: boolean } };

export interface Input {
  name: string;
  source:
    | "time"
    | "frameIndex"
    | "mouse"
    | { key: string }
    | { slider: { default: number; min: number; max: number } }
    | { color: { default: Triple } }
    | { camera: object };
}

export interface Kernel {
  name: string;
  groupSize: Triple;
}

export interface Frame {
  index: number;
  time: number;
  mouse: [number, number, number, number];
  drag: [number, number];
  keys: string[];
  controls: Record<string, number[]>;
}

/** What the user does to the picture. */
export type PictureInput = Pick<Frame, "mouse" | "drag" | "keys">;

export interface Thread {
  group: Triple;
  local: Triple;
}

export interface RunResult {
  buffers: OutputBuffer[];
  printed: string;
  printedTruncated: boolean;
  image: Image | null;
  timings: Timings;
}
