// The undeformed mesh in the world: where distances, symmetry and seams are measured.
import { mat4d } from 'wgpu-matrix';
import { transformPointAt, tryInverse } from '../math/affine.ts';
import type { Mat4, Vec3 } from '../math/types.ts';
import { partOf, type Binding, type Model } from './document.ts';
import type { Skeleton } from './skeleton.ts';

export function bindPosition(model: Model, vertex: number, out: Vec3): Vec3 {
  const part = partOf(model, vertex);
  return transformPointAt(model.bindings[part.binding].rest, part.positions, vertex - part.firstVertex, out);
}

/** The file's inverse bind for `bone`, or else the one that leaves the mesh unmoved in the bind pose. */
export function inverseBindOf(skeleton: Skeleton, binding: Binding, bone: number): Mat4 {
  return (
    binding.inverseBinds.get(bone) ??
    mat4d.multiply(tryInverse(skeleton.bindWorld[bone]) ?? mat4d.identity(), binding.rest)
  );
}
