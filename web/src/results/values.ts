/** Reads a result buffer as rows of scalars, without copying it. */

import type { Column, OutputBuffer, Scalar } from "../compiler/launch";

type Value = number | bigint;

const READERS: Record<Scalar, (bytes: DataView, offset: number) => Value> = {
  bool: (bytes, offset) => bytes.getUint8(offset),
  int8: (bytes, offset) => bytes.getInt8(offset),
  int16: (bytes, offset) => bytes.getInt16(offset, true),
  int32: (bytes, offset) => bytes.getInt32(offset, true),
  int64: (bytes, offset) => bytes.getBigInt64(offset, true),
  uint8: (bytes, offset) => bytes.getUint8(offset),
  uint16: (bytes, offset) => bytes.getUint16(offset, true),
  uint32: (bytes, offset) => bytes.getUint32(offset, true),
  uint64: (bytes, offset) => bytes.getBigUint64(offset, true),
  half: (bytes, offset) => bytes.getFloat16(offset, true),
  float: (bytes, offset) => bytes.getFloat32(offset, true),
  double: (bytes, offset) => bytes.getFloat64(offset, true),
};

export class Values {
  readonly rows: number;
  readonly columns: Column[];
  private readonly stride: number;
  private readonly bytes: DataView;

  constructor({ bytes, element }: OutputBuffer) {
    this.bytes = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.stride = element.stride;
    this.columns = element.columns;
    this.rows = Math.floor(bytes.length / element.stride);
  }

  at(row: number, column: Column): Value {
    return READERS[column.scalar](this.bytes, row * this.stride + column.offset);
  }

  text(row: number, column: Column): string {
    const value = this.at(row, column);
    if (column.scalar === "bool") return String(value !== 0);
    if (column.scalar === "float") return shortest(Number(value), Math.fround);
    if (column.scalar === "half") return shortest(Number(value), Math.f16round);
    return String(value);
  }
}

/** The fewest digits that `round` takes back to `value`: 0.1, not 0.10000000149. */
function shortest(value: number, round: (value: number) => number): string {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits <= 9 && !Number.isInteger(value); digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (round(candidate) === value) return String(candidate);
  }
  return Math.abs(value) < 1e9 ? String(value) : String(Number(value.toPrecision(9)));
}
