import type { GlbWriter } from './writer.ts';

/** Each vertex's joints and weights, in sets of four as glTF keeps them. An unused place has no weight. */
export class InfluenceSets {
  readonly sets: { joints: Int32Array; weights: Float32Array }[] = [];

  readonly #vertexCount: number;

  constructor(vertexCount: number) {
    this.#vertexCount = vertexCount;
    this.#addSet();
  }

  /** `rank` counts the vertex's influences from 0. */
  set(vertex: number, rank: number, joint: number, weight: number): void {
    if (rank >> 2 === this.sets.length) this.#addSet();
    const { joints, weights } = this.sets[rank >> 2];
    joints[4 * vertex + (rank & 3)] = joint;
    weights[4 * vertex + (rank & 3)] = weight;
  }

  /**
   * Writes `JOINTS_n` and `WEIGHTS_n`. `positionOf` gives a joint's place in the skin. With `bits`, the weights
   * must be whole numbers.
   */
  write(writer: GlbWriter, positionOf: (joint: number) => number, bits?: 8 | 16): Record<string, number> {
    let highest = 0;
    for (const { joints, weights } of this.sets) {
      for (let i = 0; i < joints.length; i++) {
        joints[i] = weights[i] === 0 ? 0 : positionOf(joints[i]);
        highest = Math.max(highest, joints[i]);
      }
    }
    const JointArray = highest > 255 ? Uint16Array : Uint8Array;
    const attributes: Record<string, number> = {};
    this.sets.forEach(({ joints, weights }, set) => {
      const stored = bits === 8 ? new Uint8Array(weights) : bits === 16 ? new Uint16Array(weights) : weights;
      attributes[`JOINTS_${set}`] = writer.addAttribute(new JointArray(joints), 'VEC4');
      attributes[`WEIGHTS_${set}`] = writer.addAttribute(stored, 'VEC4', bits && { normalized: true });
    });
    return attributes;
  }

  #addSet(): void {
    const length = 4 * this.#vertexCount;
    this.sets.push({ joints: new Int32Array(length), weights: new Float32Array(length) });
  }
}
