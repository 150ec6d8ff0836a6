const FIRST_CAPACITY = 1024;

/** Joints with weights for some vertices, in flat arrays. Vertices may be written in any order. */
export class WeightLists {
  /** A vertex owns the entries from `firsts[vertex]` up to `ends[vertex]`. */
  readonly firsts: Uint32Array;
  readonly ends: Uint32Array;
  /** Nodes, or `REST_JOINT`. */
  joints = new Int32Array(FIRST_CAPACITY);
  weights = new Float64Array(FIRST_CAPACITY);

  #length = 0;

  constructor(vertexCount: number) {
    this.firsts = new Uint32Array(vertexCount);
    this.ends = new Uint32Array(vertexCount);
  }

  countOf(vertex: number): number {
    return this.ends[vertex] - this.firsts[vertex];
  }

  forEach(vertex: number, visit: (joint: number, weight: number) => void): void {
    for (let i = this.firsts[vertex]; i < this.ends[vertex]; i++) visit(this.joints[i], this.weights[i]);
  }

  /** Replaces the vertex's list, in place if the new one is no longer. */
  set(vertex: number, list: readonly { joint: number; weight: number }[]): void {
    if (list.length > this.countOf(vertex)) {
      this.firsts[vertex] = this.#length;
      this.#length += list.length;
      if (this.#length > this.joints.length) this.#grow();
    }
    let at = this.firsts[vertex];
    for (const { joint, weight } of list) {
      this.joints[at] = joint;
      this.weights[at++] = weight;
    }
    this.ends[vertex] = at;
  }

  #grow(): void {
    const { joints, weights } = this;
    this.joints = new Int32Array(2 * this.#length);
    this.weights = new Float64Array(2 * this.#length);
    this.joints.set(joints);
    this.weights.set(weights);
  }
}
