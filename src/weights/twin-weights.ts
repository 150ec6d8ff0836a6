// Seam twins must lose the same influences and round the same way, or the surface cracks between them.
import { listOf } from '../math/lists.ts';
import type { Model } from '../model/document.ts';
import { seamsOf } from '../model/mesh/seams.ts';

/** Twins whose weights differ by less than this are equal, but for rounding in the file. */
const SAME_WEIGHT = 1e-5;

export interface JointWeight {
  /** A node, or `REST_JOINT`. */
  readonly joint: number;
  weight: number;
}

export interface SharedWeights {
  /** By joint, the mean over the twins. */
  readonly means: ReadonlyMap<number, number>;
  /** Whether each twin has those weights, but for rounding. */
  readonly agree: boolean;
}

export class TwinWeights {
  readonly #model: Model;
  readonly #weightsOf: (vertex: number) => readonly JointWeight[];
  /** By leader, from the first of its twins that is asked for until the last. */
  readonly #open = new Map<number, SharedWeights>();

  constructor(model: Model, weightsOf: (vertex: number) => readonly JointWeight[]) {
    this.#model = model;
    this.#weightsOf = weightsOf;
  }

  /** Undefined for a vertex that has no twin. */
  at(vertex: number): SharedWeights | undefined {
    const { leaders, twins } = seamsOf(this.#model);
    const leader = leaders[vertex];
    const group = listOf(twins, leader);
    if (group.length < 2) return undefined;
    const shared = this.#open.get(leader) ?? this.#average(group);
    if (vertex === group.at(-1)) this.#open.delete(leader);
    else this.#open.set(leader, shared);
    return shared;
  }

  #average(group: Uint32Array): SharedWeights {
    const lists = Array.from(group, (twin) => this.#weightsOf(twin));
    const means = new Map<number, number>();
    for (const list of lists)
      for (const { joint, weight } of list) means.set(joint, (means.get(joint) ?? 0) + weight / lists.length);
    const isMean = ({ joint, weight }: JointWeight): boolean =>
      Math.abs(weight - means.get(joint)!) < SAME_WEIGHT;
    return { means, agree: lists.every((list) => list.length === means.size && list.every(isMean)) };
  }
}
