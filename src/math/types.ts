import type { Mat4Arg, QuatArg, Vec3Arg } from 'wgpu-matrix';

export type Vec3 = Vec3Arg;
/** x, y, z, w. */
export type Quat = QuatArg;
/** Sixteen numbers, column by column, as in glTF. */
export type Mat4 = Mat4Arg;
/** A point or direction in a form that JSON can hold. */
export type Triple = [number, number, number];

/** Adding 0 turns −0, which JSON cannot hold, into 0. */
export const toTriple = (v: ArrayLike<number>, at = 0): Triple => [v[at] + 0, v[at + 1] + 0, v[at + 2] + 0];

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

/** `count` separate vectors of `size` zeros. */
export const vectors = (count: number, size = 3): Float64Array[] =>
  views(new Float64Array(count * size), count, size);
