/** Reflection, in slangc's JSON schema, as a table of bindings and a picture of each buffer's bytes. */

import type { Binding, ReflectedType, Reflection, Variable } from "../compiler/reflection";
import { el, hint, table } from "../dom";

/** A run of bytes. One with no name is padding. */
interface Run {
  name: string;
  offset: number;
  size: number;
}

const ROW_BYTES = 16;
const PICTURED_BYTES = 512;
const SCALARS: Record<string, string> = {
  float16: "half",
  float32: "float",
  float64: "double",
  int32: "int",
  uint32: "uint",
};
const REGISTERS: Record<string, string> = {
  constantBuffer: "b",
  shaderResource: "t",
  unorderedAccess: "u",
  samplerState: "s",
};

function typeName(type: ReflectedType | undefined): string {
  if (!type) return "";
  const element = typeName(type.elementType ?? type.resultType);
  if (type.scalarType) return SCALARS[type.scalarType] ?? type.scalarType.replace(/\d$/, "$&_t");
  if (type.kind === "vector") return `${element}${type.elementCount}`;
  if (type.kind === "matrix") return `${element}${type.rowCount}x${type.columnCount}`;
  if (type.kind === "array") return `${element}[${type.elementCount || ""}]`;
  const head = type.name ?? (type.baseShape ?? type.kind).replace(/^./, (first) => first.toUpperCase());
  const access = { readWrite: "RW", write: "W" }[type.access ?? ""] ?? "";
  return access + head + (element && `<${element}>`);
}

function bindingsOf({ binding, bindings }: Variable): Binding[] {
  return binding ? [binding] : (bindings ?? []);
}

function bindingText({ kind, index, space, offset, size }: Binding): string {
  if (kind === "uniform") return `offset ${offset}, ${size} bytes`;
  if (kind === "descriptorTableSlot") return `set ${space ?? 0}, binding ${index}`;
  const place = REGISTERS[kind] ?? `${kind.replace(/[A-Z]/g, " $&").toLowerCase()} `;
  return `${place}${index}${space ? `, space ${space}` : ""}`;
}

function bindingTable(variables: Variable[]): HTMLElement {
  const rows = variables.map((variable) => [
    variable.name ?? "",
    typeName(variable.type),
    [variable.semanticName, ...bindingsOf(variable).map(bindingText)].filter(Boolean).join("; "),
  ]);
  return table(["Name", "Type", "Binding"], rows);
}

function byteSize(type: ReflectedType): { value: number; alignment?: number } {
  return type.sizes?.find(({ kind }) => kind === "uniform") ?? { value: 0 };
}

/** The scalars, vectors, matrices and handles in a type, with their offsets. */
function runs(type: ReflectedType, name: string, offset: number): Run[] {
  const { fields, elementType, uniformStride } = type;
  if (fields) {
    return fields.flatMap((field) => {
      const within = bindingsOf(field).find(({ kind }) => kind === "uniform")?.offset;
      return within === undefined ? [] : runs(field.type, `${name && `${name}.`}${field.name}`, offset + within);
    });
  }
  if (elementType && uniformStride) {
    const pictured = Math.min(type.elementCount ?? 0, Math.ceil((PICTURED_BYTES - offset) / uniformStride));
    return Array.from({ length: pictured }, (_, i) =>
      runs(elementType, `${name}[${i}]`, offset + i * uniformStride),
    ).flat();
  }
  return [{ name: name || typeName(type), offset, size: byteSize(type).value }];
}

function withPadding(fields: Run[], size: number): Run[] {
  let end = 0;
  const ordered = [...fields.toSorted((a, b) => a.offset - b.offset), { name: "", offset: size, size: 0 }];
  return ordered.flatMap((field) => {
    const gap = { name: "", offset: end, size: field.offset - end };
    end = Math.max(end, field.offset + field.size);
    return [gap, field].filter((run) => run.size > 0);
  });
}

function bytePicture(title: string, type: ReflectedType): HTMLElement | false {
  const fields = runs(type, "", 0).filter((run) => run.size > 0);
  if (fields.length === 0) return false;
  const { value, alignment = 1 } = byteSize(type);
  const end = Math.max(Number(value) || 0, ...fields.map((run) => run.offset + run.size));
  const size = Math.ceil(end / alignment) * alignment;
  const all = withPadding(fields, size);
  const cells = all.flatMap((run, index) => {
    const pieces: HTMLElement[] = [];
    const stop = Math.min(run.offset + run.size, PICTURED_BYTES);
    for (let start = run.offset; start < stop;) {
      const length = Math.min(stop - start, ROW_BYTES - (start % ROW_BYTES));
      const tip = `${run.name || "padding"}: ${run.size} bytes at offset ${run.offset}`;
      const cell = el("span", { className: run.name ? "field" : "padding", title: tip }, run.name);
      cell.style.gridColumn = `span ${length}`;
      cell.style.setProperty("--hue", String(280 + 67 * index));
      if (start % ROW_BYTES === 0) pieces.push(el("span", { className: "muted" }, String(start)));
      pieces.push(cell);
      start += length;
    }
    return pieces;
  });
  const padding = all.reduce((total, run) => total + (run.name ? 0 : run.size), 0);
  const detail = size > PICTURED_BYTES ? `the first ${PICTURED_BYTES} shown` : `${padding} of them padding`;
  const caption = el(
    "figcaption",
    {},
    el("b", {}, title),
    el("span", { className: "muted" }, ` ${size} bytes, ${detail}`),
  );
  return el("figure", {}, caption, el("div", { className: "bytes" }, ...cells));
}

function contents({ name = "", type }: Variable): HTMLElement | false {
  const block = type.kind === "constantBuffer" || type.kind === "parameterBlock";
  if (block && type.elementType) return bytePicture(name, type.elementType);
  if (type.baseShape === "structuredBuffer" && type.resultType) return bytePicture(`${name}[i]`, type.resultType);
  return false;
}

export function reflectionSheet({ parameters, entryPoints = [] }: Reflection): (HTMLElement | false)[] {
  const entries = entryPoints.flatMap(({ name, stage, threadGroupSize, parameters: own = [] }) => [
    el("h3", {}, `${name}: ${stage}${threadGroupSize ? `, ${threadGroupSize.join(" × ")} threads` : ""}`),
    own.length > 0 && bindingTable(own),
    ...own.map(contents),
  ]);
  return [
    parameters.length > 0 ? bindingTable(parameters) : hint("The program has no global parameters."),
    ...parameters.map(contents),
    bytePicture("Global uniforms", { kind: "struct", fields: parameters }),
    ...entries,
  ];
}
