// How one node has turned against another since the bind pose. It reads local transforms alone, so nothing above
// the two has a say, however it is scaled or mirrored.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { composeUnder, determinant, vectorInto } from '../../math/affine.ts';
import { toUnit } from '../../math/direction.ts';
import { rotationOf, turnInto } from '../../math/rotation.ts';
import type { Mat4, Quat, Vec3 } from '../../math/types.ts';
import type { Skeleton } from '../../model/document.ts';
import { LOCAL_SIZE, type Pose } from '../../model/skeleton/pose.ts';
import { lineage } from '../../model/skeleton/skeleton.ts';

/** One of `own` and `other` must be within the other. */
export class RelativeTurn {
  /** As of the last `read`: from the lower node's space to the upper one's. */
  readonly between: Mat4 = mat4d.create();
  /** The same in the bind pose. */
  readonly bound: Mat4 = mat4d.create();

  /** The nodes below the upper one, down to the lower one. */
  readonly #steps: readonly number[];
  readonly #isBelow: boolean;
  readonly #unbind: Quat;
  readonly #turn = quatd.create();

  constructor(skeleton: Skeleton, own: number, other: number) {
    this.#isBelow = own > other;
    this.#steps = lineage(skeleton, Math.min(own, other), Math.max(own, other)).slice(1);
    this.#unbind = quatd.conjugate(rotationOf(this.#compose(skeleton.bindPose, this.bound)));
  }

  /** The rotation, in the space of `own`, that would turn it along with `other`. The next call overwrites it. */
  read(pose: Pose): Quat {
    const turn = rotationOf(this.#compose(pose.locals, this.between), this.#turn);
    quatd.multiply(turn, this.#unbind, turn);
    return this.#isBelow ? turnInto(this.bound, quatd.conjugate(turn, turn), turn) : turn;
  }

  #compose(locals: Float64Array, out: Mat4): Mat4 {
    mat4d.identity(out);
    for (let i = 0; i < this.#steps.length; i++) composeUnder(out, locals, this.#steps[i] * LOCAL_SIZE, out);
    return out;
  }
}

/** A unit axis of rotation in a node's own space, from one in the bind pose's world. A mirror reverses it. */
export function ownAxis({ bindWorld }: Skeleton, node: number, axis: Vec3): Vec3 {
  const own = vec3d.scale(vectorInto(bindWorld[node], axis), Math.sign(determinant(bindWorld[node])));
  toUnit(own);
  return own;
}

/** Turns a joint about a point of its parent's space, wherever the joint itself stands. World matrices are left to the caller. */
export function turnAround(pose: Pose, joint: number, pivot: Vec3, turn: Quat): void {
  const place = pose.translations[joint];
  quatd.multiply(turn, pose.rotations[joint], pose.rotations[joint]);
  vec3d.add(vec3d.transformQuat(vec3d.subtract(place, pivot, place), turn, place), pivot, place);
}
