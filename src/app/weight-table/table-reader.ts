// The numbers in the weight table. A row is worked out only when it is shown or sorted.
import { partOf, type Document } from '../../model/document.ts';
import { isBlended, type State } from '../../model/rig.ts';
import { Row } from '../../model/rows.ts';
import { isRigid } from '../../weights/bound-bones.ts';
import { WeightReader } from '../../weights/weight-reader.ts';

/** A bone's column is known by its node, and these two stand before them. */
export const VERTEX_COLUMN = -2;
export const TOTAL_COLUMN = -1;

export const isBoneColumn = (column: number): boolean => column >= 0;

/** The raw map values, or the weights under a state. */
export type Shown = 'map' | State;

/** Sorting lets the page draw after this many milliseconds, and looks at the clock once in so many rows. */
const SLICE = { time: 8, rows: 128 };

export class TableReader {
  readonly #doc: Document;
  readonly #shown: Shown;
  readonly #weights: WeightReader;
  readonly #isRigid: readonly boolean[];
  readonly #row = new Row();
  #vertex = -1;
  #total = 0;

  constructor(doc: Document, shown: Shown) {
    this.#doc = doc;
    this.#shown = shown;
    this.#weights = new WeightReader(doc);
    this.#isRigid = doc.model.bindings.map((_, binding) => isRigid(doc, binding));
  }

  /** It is quickest a row at a time. */
  cell(vertex: number, column: number): number {
    if (column === VERTEX_COLUMN) return vertex;
    if (vertex !== this.#vertex) this.#read(vertex);
    return column === TOTAL_COLUMN ? this.#total : this.#row.get(column);
  }

  #read(vertex: number): void {
    const { model } = this.#doc;
    const { binding } = partOf(model, vertex);
    this.#vertex = vertex;
    this.#row.clear();
    this.#total = 0;
    if (this.#isRigid[binding]) return this.#add(model.bindings[binding].carrier, 1, true);
    const shown = this.#shown;
    const { influences, count } = this.#weights.read(vertex, shown === 'map' ? 'c' : shown);
    for (let i = 0; i < count; i++) {
      const { bone, value, weight } = influences[i];
      if (shown !== 'map') this.#add(bone.node, weight, true);
      else if (bone.map !== null) this.#add(bone.node, value, bone.active && !isBlended(bone));
    }
  }

  #add(node: number, value: number, isInTotal: boolean): void {
    this.#row.set(node, value);
    if (isInTotal) this.#total += value;
  }
}

export interface Sort {
  readonly column: number;
  readonly descending: boolean;
}

/** Sorts ascending vertices a little at a time. Equal rows keep their order. Undefined once it is `cancelled`. */
export async function sortRows(
  reader: TableReader,
  vertices: Uint32Array,
  { column, descending }: Sort,
  cancelled?: AbortSignal,
): Promise<Uint32Array | undefined> {
  if (column === VERTEX_COLUMN) return descending ? vertices.toReversed() : vertices;
  // With the key above the vertex in one number, the engine's own sort does the work, far quicker than a comparer.
  const pairs = new BigUint64Array(vertices.length);
  const halves = new Uint32Array(pairs.buffer);
  let sliceEnd = performance.now() + SLICE.time;
  for (let i = 0; i < vertices.length; i++) {
    const value = reader.cell(vertices[i], column);
    halves[2 * i] = vertices[i];
    halves[2 * i + 1] = orderedBits(descending ? -value : value);
    if (i % SLICE.rows > 0 || performance.now() < sliceEnd) continue;
    await new Promise((resolve) => setTimeout(resolve));
    if (cancelled?.aborted) return undefined;
    sliceEnd = performance.now() + SLICE.time;
  }
  pairs.sort();
  return vertices.map((_, i) => halves[2 * i]);
}

const SIGN_BIT = 1 << 31;
const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** A float's bits, changed so that they sort as the floats do when read without a sign. */
function orderedBits(value: number): number {
  float[0] = value === 0 ? 0 : value;
  return bits[0] < 0 ? ~bits[0] : bits[0] | SIGN_BIT;
}
