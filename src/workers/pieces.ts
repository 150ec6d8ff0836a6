// Plain data crosses between threads as pieces: one for each object, which names its children by number. So a
// document can go a little at a time, and an object that the other side already has need not go at all.

/** Stands for the object that has this number on both sides. */
export interface Reference {
  readonly id: number;
}

/** A reference, or a value that is no object. */
export type Child = Reference | string | number | boolean | null | undefined;

const ARRAYS = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
type ArrayType = keyof typeof ARRAYS;
export type TypedArray = InstanceType<(typeof ARRAYS)[ArrayType]>;

export type Piece = Reference &
  (
    | { readonly kind: 'whole'; readonly value: object }
    | { readonly kind: 'list'; readonly items: Child[] }
    | { readonly kind: 'record'; readonly fields: Record<string, Child> }
    | { readonly kind: 'map'; readonly keys: Child[]; readonly values: Child[] }
    | { readonly kind: 'blank'; readonly type: ArrayType; readonly length: number }
    | { readonly kind: 'slice'; readonly start: number; readonly values: TypedArray }
  );

/** A typed array that is copied goes in slices of this many bytes. */
export const SLICE_BYTES = 2 ** 20;
/** What one object or child costs to copy, as a number of bytes that would take as long. */
const OBJECT_COST = 2048;
const CHILD_COST = 256;

export const isTypedArray = (value: unknown): value is TypedArray => ArrayBuffer.isView(value);

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Pages are many and small, and no other object shares their arrays, so each goes as one piece. */
const isMapPage = (value: object): value is { offsets: TypedArray; values: TypedArray } =>
  'offsets' in value && 'values' in value && isTypedArray(value.offsets) && isTypedArray(value.values);

const isRecord = (value: object): boolean =>
  Object.getPrototypeOf(value) === Object.prototype && !isMapPage(value);

function childrenOf(value: object): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value.keys(), ...value.values()];
  return isRecord(value) ? Object.values(value) : [];
}

/** Each object in `root` once, children before their parents. It does not look into objects that are `seen`. */
export function* objectsIn(root: unknown, seen = new Set<object>()): Generator<object> {
  if (!isObject(root) || seen.has(root)) return;
  seen.add(root);
  for (const child of childrenOf(root)) if (isObject(child)) yield* objectsIn(child, seen);
  yield root;
}

/** The bytes in an object's own arrays. */
export function bytesOf(value: object): number {
  if (isTypedArray(value)) return value.byteLength;
  return isMapPage(value) ? value.offsets.byteLength + value.values.byteLength : 0;
}

/** Roughly how long a piece takes to copy, in bytes. */
export function costOf(piece: Piece): number {
  switch (piece.kind) {
    case 'whole':
      return OBJECT_COST + bytesOf(piece.value);
    case 'slice':
      return OBJECT_COST + piece.values.byteLength;
    case 'list':
      return OBJECT_COST + CHILD_COST * piece.items.length;
    case 'map':
      return OBJECT_COST + CHILD_COST * piece.keys.length;
    default:
      return OBJECT_COST;
  }
}

/** One side's copy of the objects that both sides know by number. */
export class ObjectTable {
  readonly #objects = new Map<number, object>();
  readonly #ids = new Map<object, number>();
  #nextId = 0;

  objects(): Iterable<object> {
    return this.#ids.keys();
  }

  has(value: object): boolean {
    return this.#ids.has(value);
  }

  /** An object must already be in the table. */
  refer(value: unknown): Child {
    return isObject(value) ? { id: this.#ids.get(value)! } : (value as Child);
  }

  resolve(child: Child): unknown {
    return isObject(child) ? this.#objects.get(child.id) : child;
  }

  /** Gives the number that the object had, for the other side to `forget`. */
  remove(value: object): number {
    const id = this.#ids.get(value)!;
    this.#ids.delete(value);
    this.#objects.delete(id);
    return id;
  }

  forget(id: number): void {
    this.remove(this.#objects.get(id)!);
  }

  /** Adds an object whose children are in the table. A typed array goes as it is, with all of its buffer. */
  add(value: object): Piece {
    const id = this.#nextId;
    this.#store(id, value);
    const refer = (child: unknown): Child => this.refer(child);
    if (Array.isArray(value)) return { id, kind: 'list', items: value.map(refer) };
    if (value instanceof Map)
      return { id, kind: 'map', keys: [...value.keys()].map(refer), values: [...value.values()].map(refer) };
    if (!isRecord(value)) return { id, kind: 'whole', value };
    return { id, kind: 'record', fields: mapFields(value, refer) };
  }

  /** Adds a typed array as copies of its own elements alone, none larger than a slice. */
  *addCopy(array: TypedArray): Generator<Piece> {
    const id = this.#nextId;
    this.#store(id, array);
    const type = (Object.keys(ARRAYS) as ArrayType[]).find((name) => array instanceof ARRAYS[name])!;
    const copy = (start: number, end: number): TypedArray => new ARRAYS[type](array.subarray(start, end));
    const step = SLICE_BYTES / array.BYTES_PER_ELEMENT;
    if (array.length <= step) {
      yield { id, kind: 'whole', value: copy(0, array.length) };
      return;
    }
    yield { id, kind: 'blank', type, length: array.length };
    for (let start = 0; start < array.length; start += step)
      yield { id, kind: 'slice', start, values: copy(start, start + step) };
  }

  /** Takes in a piece that the other side has added. */
  receive(piece: Piece): void {
    if (piece.kind === 'slice') (this.resolve(piece) as TypedArray).set(piece.values, piece.start);
    else this.#store(piece.id, this.#build(piece));
  }

  #build(piece: Exclude<Piece, { kind: 'slice' }>): object {
    const resolve = (child: unknown): unknown => this.resolve(child as Child);
    switch (piece.kind) {
      case 'whole':
        return piece.value;
      case 'list':
        return piece.items.map(resolve);
      case 'record':
        return mapFields(piece.fields, resolve);
      case 'map':
        return new Map(piece.keys.map((key, i) => [resolve(key), resolve(piece.values[i])]));
      case 'blank':
        return new ARRAYS[piece.type](piece.length);
    }
  }

  #store(id: number, value: object): void {
    this.#objects.set(id, value);
    this.#ids.set(value, id);
    this.#nextId = Math.max(this.#nextId, id + 1);
  }
}

const mapFields = <Value>(record: object, change: (value: unknown) => Value): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
