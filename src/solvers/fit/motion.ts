// How the bones move over the training poses. A fit needs only mean products of pairs of bones' matrices, so its
// time for a vertex does not depend on the number of poses.
import { mat4d } from 'wgpu-matrix';
import { IDENTITY, multiplyAffine, tryInverse } from '../../math/affine.ts';
import { sumOf } from '../../math/sum.ts';
import type { Document } from '../../model/document.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import { REST_JOINT } from '../../weights/engine-weights.ts';
import { boneInverseBind, followingHelpers } from '../../weights/inverse-binds.ts';
import { SLOT_SIZE } from '../../weights/palette.ts';
import { clipPoses, genericPoses, testPoses, type Poses, type Sampling } from './poses.ts';

/** The generic poses together count for this much, where the clips together count for 1. */
const GENERIC_WEIGHT = 0.15;
/** The same for the test poses. They are few and their errors are large, so more would cost the milder poses. */
const TEST_WEIGHT = 0.005;
const MATRIX_SIZE = 16;

/** One joint, as one binding sees it. */
export interface Mover {
  /** For each pose, a 3×4 matrix from bind space to the world, laid out as in the palette. */
  readonly matrices: Float64Array;
  /** Counts the movers of one binding. */
  readonly number: number;
  /** By the other mover's number, once asked for. */
  readonly products: (Float64Array | undefined)[];
}

export class Motion {
  /** For each pose, how much it counts. They sum to 1. */
  readonly shares: Float64Array;

  readonly #doc: Document;
  readonly #poses: readonly Poses[];
  readonly #following: readonly number[];
  /** By bone or anchor, its world matrix in each pose. */
  readonly #worlds = new Map<number, Float64Array>();
  /** By binding, and then by joint. */
  readonly #movers: Map<number, Mover>[];

  constructor(doc: Document, sampling: Sampling) {
    this.#doc = doc;
    this.#following = followingHelpers(doc.model, bonesOf(doc));
    this.#movers = doc.model.bindings.map(() => new Map());
    const sets = [
      { poses: clipPoses(doc, sampling), weight: 1 },
      { poses: genericPoses(doc, sampling), weight: GENERIC_WEIGHT },
      { poses: testPoses(doc), weight: TEST_WEIGHT },
    ].filter(({ poses }) => poses.count > 0);
    this.#poses = sets.map(({ poses }) => poses);
    const total = sumOf(sets, ({ weight }) => weight);
    this.shares = Float64Array.from(
      sets.flatMap(({ poses: { count }, weight }) => Array<number>(count).fill(weight / total / count)),
    );
    for (const node of [...skeletonOf(doc).bones, ...doc.model.bindings.map(({ anchor }) => anchor)])
      this.#worlds.set(node, new Float64Array(this.shares.length * MATRIX_SIZE));
    let at = 0;
    for (const pose of this.poses()) {
      for (const [node, worlds] of this.#worlds) worlds.set(pose.world[node] ?? IDENTITY, at);
      at += MATRIX_SIZE;
    }
  }

  /** In the order of `shares`. Each is overwritten by the next. */
  *poses(): Generator<Pose> {
    for (const poses of this.#poses) yield* poses;
  }

  /** `joint` is a node, or `REST_JOINT`. */
  moverOf(binding: number, joint: number): Mover {
    const movers = this.#movers[binding];
    let mover = movers.get(joint);
    if (!mover) {
      mover = { matrices: this.#matricesOf(binding, joint), number: movers.size, products: [] };
      movers.set(joint, mover);
    }
    return mover;
  }

  /**
   * The mean of Aᵀ·B, row by row, for two movers of one binding. With it, xᵀ·product·y is the mean dot product of
   * where the first takes the point x and where the second takes the point y.
   */
  productOf(a: Mover, b: Mover): Float64Array {
    return (a.products[b.number] ??= this.#multiply(a.matrices, b.matrices));
  }

  #multiply(a: Float64Array, b: Float64Array): Float64Array {
    const product = new Float64Array(MATRIX_SIZE);
    for (let row = 0; row < a.length; row += 4) {
      const share = this.shares[Math.floor(row / SLOT_SIZE)];
      for (let i = 0; i < 4; i++) {
        const factor = share * a[row + i];
        for (let k = 0; k < 4; k++) product[4 * i + k] += factor * b[row + k];
      }
    }
    return product;
  }

  #matricesOf(index: number, joint: number): Float64Array {
    const binding = this.#doc.model.bindings[index];
    const isRest = joint === REST_JOINT;
    const fromStored = isRest
      ? binding.anchorOffset
      : boneInverseBind(skeletonOf(this.#doc), this.#following, binding, joint);
    const fromBind = mat4d.multiply(fromStored, tryInverse(binding.rest) ?? IDENTITY);
    const worlds = this.#worlds.get(isRest ? binding.anchor : joint)!;
    const matrices = new Float64Array(this.shares.length * SLOT_SIZE);
    const matrix = mat4d.create();
    for (let pose = 0; pose < this.shares.length; pose++) {
      multiplyAffine(worlds.subarray(pose * MATRIX_SIZE, (pose + 1) * MATRIX_SIZE), fromBind, matrix);
      for (let k = 0; k < SLOT_SIZE; k++) matrices[pose * SLOT_SIZE + k] = matrix[4 * (k % 4) + (k >> 2)];
    }
    return matrices;
  }
}
