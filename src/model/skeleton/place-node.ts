// From a wanted world matrix back to a node's local transform.
import { mat4d, vec3d } from 'wgpu-matrix';
import { compose, determinant, IDENTITY, multiplyAffine } from '../../math/affine.ts';
import { anyPerpendicular } from '../../math/direction.ts';
import { frameChange } from '../../math/rotation.ts';
import { vectors, type Mat4, type Vec3 } from '../../math/types.ts';
import { parentWorld, updateNode, type Pose } from './pose.ts';

/** A smaller shear is rounding. */
const NO_SHEAR = 1e-9;

const [local, inverse] = vectors(2, 16);
const [along, side, wantedAlong, wantedSide] = vectors(4);

/**
 * Gives a node the world matrix `wanted`, and updates that node alone. Its translation, rotation and scale put
 * its head and its `tail` (in its own space, and not zero) exactly in place, and a shear makes up the rest, if
 * one is allowed. Where a scale of 0 leaves no way to do it, the node keeps its transform.
 */
export function placeNode(pose: Pose, node: number, wanted: Mat4, tail: Vec3, mayShear = true): void {
  multiplyAffine(mat4d.inverse(parentWorld(pose, node), inverse), wanted, local);
  if (Number.isFinite(determinant(local)) && determinant(local) !== 0) {
    const scale = pose.scales[node];
    for (let k = 0; k < 3; k++)
      scale[k] = (scale[k] < 0 ? -1 : 1) * vec3d.length(mat4d.getAxis(local, k, along));
    vec3d.transformMat4Upper3x3(tail, local, wantedAlong);
    vec3d.transformMat4Upper3x3(anyPerpendicular(tail, side), local, wantedSide);
    vec3d.scale(scale, vec3d.length(wantedAlong) / vec3d.length(vec3d.multiply(tail, scale, along)), scale);
    frameChange(along, vec3d.multiply(side, scale, side), wantedAlong, wantedSide, pose.rotations[node]);
    mat4d.getTranslation(local, pose.translations[node]);

    compose(pose.translations[node], pose.rotations[node], scale, inverse);
    const shear = multiplyAffine(mat4d.inverse(inverse, inverse), local, pose.shears[node]);
    let worst = 0;
    for (let i = 0; i < 12; i++) worst = Math.max(worst, Math.abs(shear[i] - IDENTITY[i]));
    pose.sheared[node] = Number(mayShear && worst > NO_SHEAR);
  }
  updateNode(pose, node);
}
