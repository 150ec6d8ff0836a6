// Unit vectors. wgpu-matrix's `normalize` gives zero below a length of 1e-5, which rigs at small scales reach.
import { vec3d } from 'wgpu-matrix';
import type { Vec3 } from './types.ts';

/** Below this sine, rounding noise would choose the perpendicular. */
const PARALLEL = 1e-9;

const scratch = vec3d.create();

/** Returns the length. A vector of none gives zeros. */
export function toUnit(v: Vec3, out: Vec3 = v): number {
  const length = vec3d.length(v);
  vec3d.scale(v, length > 0 ? 1 / length : 0, out);
  return length;
}

/** Some unit vector at right angles to `v`. */
export function anyPerpendicular(v: Vec3, out: Vec3): Vec3 {
  if (Math.abs(v[0]) > Math.abs(v[2])) vec3d.set(-v[1], v[0], 0, out);
  else vec3d.set(0, -v[2], v[1], out);
  if (toUnit(out) === 0) out[2] = 1;
  return out;
}

/** The unit direction of `v` across the unit `axis`. Where `v` lies along it, returns false and gives any. */
export function across(v: Vec3, axis: Vec3, out: Vec3): boolean {
  const length = vec3d.length(v);
  vec3d.addScaled(v, axis, -vec3d.dot(v, axis), out);
  if (!(toUnit(out) > PARALLEL * length)) {
    anyPerpendicular(axis, out);
    return false;
  }
  // Once more, since what is left of a nearly parallel vector is partly rounding.
  toUnit(vec3d.addScaled(out, axis, -vec3d.dot(out, axis), out));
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

export function turnAbout(v: Vec3, axis: Vec3, angle: number, out: Vec3): Vec3 {
  const cosine = Math.cos(angle);
  const along = vec3d.dot(v, axis) * (1 - cosine);
  vec3d.cross(axis, v, scratch);
  vec3d.addScaled(vec3d.scale(v, cosine, out), scratch, Math.sin(angle), out);
  return vec3d.addScaled(out, axis, along, out);
}

const hinge = vec3d.create();

/** Turns `v` by the shortest arc from one unit direction to another. Between opposites there is none, and `v` stays. */
export function carryAlong(v: Vec3, from: Vec3, to: Vec3, out: Vec3): Vec3 {
  const sine = toUnit(vec3d.cross(from, to, hinge));
  return turnAbout(v, hinge, sine > PARALLEL ? Math.atan2(sine, vec3d.dot(from, to)) : 0, out);
}
