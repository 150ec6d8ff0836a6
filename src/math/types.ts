import type { Mat4Arg, QuatArg, Vec3Arg } from 'wgpu-matrix';

export type Vec3 = Vec3Arg;
/** x, y, z, w. */
export type Quat = QuatArg;
/** Sixteen numbers, column by column, as in glTF. */
export type Mat4 = Mat4Arg;
/** A point or direction in a form that JSON can hold. */
export type Triple = [number, number, number];

export const toTriple = (v: ArrayLike<number>, at = 0): Triple => [v[at], v[at + 1], v[at + 2]];

/** `count` windows of `size` numbers onto `values`, one every `stride`. Writing to one writes to `values`. */
export function views(
  values: Float64Array,
  count: number,
  size: number,
  stride = size,
  first = 0,
): Float64Array[] {
  return Array.from({ length: count }, (_, i) =>
    values.subarray(first + i * stride, first + i * stride + size),
  );
}
