// Unit vectors. wgpu-matrix's `normalize` gives zero below a length of 1e-5, which rigs at small scales reach.
import { vec3d } from 'wgpu-matrix';
import type { Vec3 } from './types.ts';

/** Below this sine, rounding noise would choose the perpendicular. */
const PARALLEL = 1e-9;

const scratch = vec3d.create();

/** Normalizes `v`, and returns the length that it had. A zero vector stays zero. */
export function toUnit(v: Vec3, out: Vec3 = v): number {
  const length = Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  const scale = length > 0 ? 1 / length : 0;
  out[0] = v[0] * scale;
  out[1] = v[1] * scale;
  out[2] = v[2] * scale;
  return length;
}

/** Writes the unit direction from one point to another, and returns their distance. */
export function unitBetween(from: Vec3, to: Vec3, out: Vec3): number {
  out[0] = to[0] - from[0];
  out[1] = to[1] - from[1];
  out[2] = to[2] - from[2];
  return toUnit(out);
}

/** Some unit vector at right angles to `v`. */
export function anyPerpendicular(v: Vec3, out: Vec3): Vec3 {
  if (Math.abs(v[0]) > Math.abs(v[2])) vec3d.set(-v[1], v[0], 0, out);
  else vec3d.set(0, -v[2], v[1], out);
  if (toUnit(out) === 0) out[2] = 1;
  return out;
}

/**
 * The unit part of `v` at right angles to the unit `axis`. If `v` lies along the axis, writes any such direction
 * and returns false.
 */
export function across(v: Vec3, axis: Vec3, out: Vec3): boolean {
  let x = v[0];
  let y = v[1];
  let z = v[2];
  const whole = x * x + y * y + z * z;
  // Twice, since what is left of a nearly parallel vector is partly rounding.
  for (let pass = 0; pass < 2; pass++) {
    const along = x * axis[0] + y * axis[1] + z * axis[2];
    x -= along * axis[0];
    y -= along * axis[1];
    z -= along * axis[2];
  }
  const left = x * x + y * y + z * z;
  if (!(left > PARALLEL * PARALLEL * whole)) {
    anyPerpendicular(axis, out);
    return false;
  }
  const scale = 1 / Math.sqrt(left);
  out[0] = x * scale;
  out[1] = y * scale;
  out[2] = z * scale;
  return true;
}

/** From 0 to π, and accurate at both ends. */
export const angleBetween = (a: Vec3, b: Vec3): number =>
  Math.atan2(vec3d.length(vec3d.cross(a, b, scratch)), vec3d.dot(a, b));

/** The signed turn about the unit `axis` that takes `from` toward `to`. */
export const angleAbout = (axis: Vec3, from: Vec3, to: Vec3): number =>
  Math.atan2(
    vec3d.dot(axis, vec3d.cross(from, to, scratch)),
    vec3d.dot(from, to) - vec3d.dot(from, axis) * vec3d.dot(to, axis),
  );

export const turnAbout = (v: Vec3, axis: Vec3, angle: number, out: Vec3): Vec3 =>
  turnBy(v, axis, Math.cos(angle), Math.sin(angle), out);

/** Rotates `v` about `axis` by an angle that is given as its cosine and sine. */
export function turnBy(v: Vec3, axis: Vec3, cosine: number, sine: number, out: Vec3): Vec3 {
  const x = v[0];
  const y = v[1];
  const z = v[2];
  const along = (x * axis[0] + y * axis[1] + z * axis[2]) * (1 - cosine);
  out[0] = cosine * x + sine * (axis[1] * z - axis[2] * y) + along * axis[0];
  out[1] = cosine * y + sine * (axis[2] * x - axis[0] * z) + along * axis[1];
  out[2] = cosine * z + sine * (axis[0] * y - axis[1] * x) + along * axis[2];
  return out;
}

const hinge = vec3d.create();

/** Turns `v` by the shortest arc from one unit direction to another. Between opposites there is none, and `v` stays. */
export function carryAlong(v: Vec3, from: Vec3, to: Vec3, out: Vec3): Vec3 {
  const sine = toUnit(vec3d.cross(from, to, hinge));
  return turnAbout(v, hinge, sine > PARALLEL ? Math.atan2(sine, vec3d.dot(from, to)) : 0, out);
}
