/** The parts of slangc's reflection schema that the page reads. */

export interface Binding {
  kind: string;
  index?: number;
  space?: number;
  count?: number | string;
  offset?: number;
  size?: number;
}

export interface Variable {
  name?: string;
  semanticName?: string;
  binding?: Binding;
  bindings?: Binding[];
  type: ReflectedType;
}

export interface ReflectedType {
  kind: string;
  name?: string;
  scalarType?: string;
  baseShape?: string;
  access?: string;
  elementCount?: number;
  rowCount?: number;
  columnCount?: number;
  uniformStride?: number;
  elementType?: ReflectedType;
  resultType?: ReflectedType;
  fields?: Variable[];
  sizes?: { kind: string; value: number; alignment?: number }[];
}

export interface Reflection {
  parameters: Variable[];
  entryPoints?: { name: string; stage: string; threadGroupSize?: number[]; parameters?: Variable[] }[];
}
