import { partOf, type Document } from '../../model/document.ts';
import type { JointWeight } from '../../weights/engine-weights.ts';
import { paletteLayout, SLOT_SIZE, slotOf } from '../../weights/palette.ts';

/** One set of weights as palette slots in flat arrays, to skin a mesh in many poses. It leaves morphs out. */
export class FlatSkin {
  /** From the last `skin`, in world space. */
  readonly positions: Float32Array;
  /** For each vertex, the volume that blending leaves, as a share of what its bones alone would. */
  readonly volumes: Float32Array;
  /** For each vertex, how much its bones scale lengths, from stored vertices to the world. */
  readonly scales: Float32Array;

  readonly #doc: Document;
  readonly #starts: Uint32Array;
  readonly #slots: Uint32Array;
  readonly #weights: Float32Array;
  readonly #blend = new Float64Array(SLOT_SIZE);

  /** `weightsAt` is called once for each vertex, in order. Weight that it leaves missing goes to the origin. */
  constructor(doc: Document, weightsAt: (vertex: number) => readonly JointWeight[]) {
    const { vertexCount } = doc.model;
    const layout = paletteLayout(doc);
    const [slots, weights]: number[][] = [[], []];
    this.#starts = new Uint32Array(vertexCount + 1);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      const { binding } = partOf(doc.model, vertex);
      for (const { joint, weight } of weightsAt(vertex)) {
        slots.push(slotOf(layout, binding, joint));
        weights.push(weight);
      }
      this.#starts[vertex + 1] = slots.length;
    }
    [this.#doc, this.#slots, this.#weights] = [doc, Uint32Array.from(slots), Float32Array.from(weights)];
    this.positions = new Float32Array(3 * vertexCount);
    this.volumes = new Float32Array(vertexCount);
    this.scales = new Float32Array(vertexCount);
  }

  skin(palette: Float64Array): void {
    const [blend, starts, slots, weights] = [this.#blend, this.#starts, this.#slots, this.#weights];
    const determinants = Float64Array.from({ length: palette.length / SLOT_SIZE }, (_, slot) =>
      determinantAt(palette, slot * SLOT_SIZE),
    );
    const sizes = determinants.map(Math.cbrt);
    for (const { positions: stored, firstVertex, vertexCount } of this.#doc.model.parts) {
      for (let local = 0, vertex = firstVertex; local < vertexCount; local++, vertex++) {
        let size = 0;
        for (let k = 0; k < SLOT_SIZE; k++) blend[k] = 0;
        for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
          const at = slots[i] * SLOT_SIZE;
          const weight = weights[i];
          for (let k = 0; k < SLOT_SIZE; k++) blend[k] += weight * palette[at + k];
          size += weight * sizes[slots[i]];
        }
        for (let row = 0; row < 3; row++) {
          this.positions[3 * vertex + row] =
            blend[4 * row] * stored[3 * local] +
            blend[4 * row + 1] * stored[3 * local + 1] +
            blend[4 * row + 2] * stored[3 * local + 2] +
            blend[4 * row + 3];
        }
        this.scales[vertex] = Math.abs(size);
        this.volumes[vertex] = size === 0 ? 1 : determinantAt(blend, 0) / (size * size * size);
      }
    }
  }
}

const determinantAt = (m: Float64Array, at: number): number =>
  m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
  m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
  m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]);
