// Gives another file of a character the pose of the open one.
import { mat4d } from 'wgpu-matrix';
import { IDENTITY, multiplyAffine, tryInverse } from '../math/affine.ts';
import { vectors, type Mat4 } from '../math/types.ts';
import type { Skeleton } from '../model/document.ts';
import type { OtherFile } from '../model/other-file.ts';
import { createPose, type Pose } from '../model/skeleton/pose.ts';
import { nearestAbove, skeletonOf } from '../model/skeleton/skeleton.ts';

/**
 * A node turns and scales in the world as its namesake has since the bind pose, but about its own joint. So bone axes,
 * units and extra nodes make no difference, and a joint that has been moved does. A node without a namesake rides on
 * its parent. Only the pose's world matrices and morph weights are filled in.
 */
export class Follower {
  readonly #other: OtherFile;
  readonly #leader: Skeleton;
  readonly #skeleton: Skeleton;
  readonly #pose: Pose;
  /** By node, the inverse of its namesake's bind matrix. Undefined where there is nothing to follow. */
  readonly #unbinds: readonly (Mat4 | undefined)[];
  /** By node, the nearest one above it that follows a namesake, or -1. */
  readonly #above: Int32Array;
  /** By node, the motion since the bind pose: its namesake's, and its own. */
  readonly #led: readonly Float64Array[];
  readonly #motions: readonly Float64Array[];

  constructor(other: OtherFile, leader: Skeleton) {
    this.#other = other;
    this.#leader = leader;
    this.#skeleton = skeletonOf(other.doc);
    const { parents } = this.#skeleton;
    this.#pose = createPose(parents, other.morphs.length);
    this.#unbinds = Array.from(other.nodes, (node) =>
      node < 0 ? undefined : tryInverse(leader.bindWorld[node]),
    );
    this.#above = nearestAbove(parents, new Set([...parents.keys()].filter((node) => this.#unbinds[node])));
    this.#led = vectors(parents.length, 16);
    this.#motions = vectors(parents.length, 16);
  }

  /** The next call overwrites the result. */
  follow(leading: Pose): Pose {
    const { world, morphWeights } = this.#pose;
    const { morphs, doc } = this.#other;
    for (let node = 0; node < world.length; node++) {
      this.#move(node, leading);
      multiplyAffine(this.#motions[node], this.#skeleton.bindWorld[node], world[node]);
    }
    for (let i = 0; i < morphs.length; i++)
      morphWeights[i] = morphs[i] < 0 ? doc.model.morphWeights[i] : leading.morphWeights[morphs[i]];
    return this.#pose;
  }

  #move(node: number, leading: Pose): void {
    const above = this.#above[node];
    const motion = this.#motions[node];
    const carried = above < 0 ? IDENTITY : this.#motions[above];
    const unbind = this.#unbinds[node];
    if (!unbind) return void mat4d.copy(carried, motion);

    const namesake = this.#other.nodes[node];
    const led = multiplyAffine(leading.world[namesake], unbind, this.#led[node]);
    const ledAbove = above < 0 ? IDENTITY : this.#led[above];
    const ownBind = this.#skeleton.bindWorld[node];
    const leadingBind = this.#leader.bindWorld[namesake];
    mat4d.copy(led, motion);
    for (let axis = 0; axis < 3; axis++) {
      // The joint goes where its parent carries it, and slides from there as far as its namesake has.
      const slide = leading.world[namesake][12 + axis] - movedHead(ledAbove, leadingBind, axis);
      const wanted = movedHead(carried, ownBind, axis) + slide;
      motion[12 + axis] += wanted - movedHead(led, ownBind, axis);
    }
  }
}

/** One coordinate of a bind matrix's origin, after a motion. */
const movedHead = (motion: Mat4, bind: Mat4, axis: number): number =>
  motion[axis] * bind[12] + motion[4 + axis] * bind[13] + motion[8 + axis] * bind[14] + motion[12 + axis];
