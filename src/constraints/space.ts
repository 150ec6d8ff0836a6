// A node's *space* has its origin at the node's head, and in the bind pose the world's axes and metres. So a point
// that is given in it means the same whatever the bone's own axes and scale are, and mirrors by a change of sign.
import { mat4d, quatd } from 'wgpu-matrix';
import { IDENTITY, multiplyAffine, tryInverse } from '../math/affine.ts';
import { partTurn, rotationOf, turnInto } from '../math/rotation.ts';
import type { Mat4, Quat } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import { parentWorld, type Pose } from '../model/skeleton/pose.ts';
import { headOf } from '../model/skeleton/skeleton.ts';
import type { Skeleton } from '../model/document.ts';

const intoNodes = derived((skeleton: Skeleton): Mat4[] =>
  skeleton.bindWorld.map((matrix, node) =>
    mat4d.translate(tryInverse(matrix) ?? IDENTITY, headOf(skeleton, node)),
  ),
);

/** From a node's space to the world. Node -1 is the world itself. */
export const spaceOf = (skeleton: Skeleton, pose: Pose, node: number, out: Mat4 = mat4d.create()): Mat4 =>
  node < 0 ? mat4d.identity(out) : multiplyAffine(pose.world[node], intoNodes(skeleton)[node], out);

const space = mat4d.create();
const turn = quatd.create();

/** How a node has turned since the bind pose, in world space. */
export const turnOf = (skeleton: Skeleton, pose: Pose, node: number, out: Quat = quatd.create()): Quat =>
  rotationOf(spaceOf(skeleton, pose, node, space), out);

/** The same, from a world matrix that the node once had. */
export const turnAt = (skeleton: Skeleton, world: Mat4, node: number, out: Quat): Quat =>
  rotationOf(multiplyAffine(world, intoNodes(skeleton)[node], space), out);

/** Turns a node about its head by a rotation in world space. World matrices are left to the caller. */
export function turnNode(pose: Pose, node: number, by: Quat): void {
  const rotation = pose.rotations[node];
  quatd.normalize(quatd.multiply(turnInto(parentWorld(pose, node), by, turn), rotation, rotation), rotation);
}

/** Turns a node the fraction `blend` of the way to where `turnOf` would give `wanted`. */
export function turnToward(skeleton: Skeleton, pose: Pose, node: number, wanted: Quat, blend: number): void {
  quatd.multiply(wanted, quatd.conjugate(turnOf(skeleton, pose, node, turn), turn), turn);
  turnNode(pose, node, partTurn(turn, blend, turn));
}
