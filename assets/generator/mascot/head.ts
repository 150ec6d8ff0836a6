import {
  axesAlong,
  blend,
  carve,
  ellipsoid,
  flattened,
  frontOf,
  mirrored,
  placed,
  taper,
  union,
  type Field,
  type Vec,
} from '../meshing/fields.ts';
import { vec3n } from 'wgpu-matrix';
import { JOINTS } from './skeleton.ts';

const cranium = ellipsoid([0, 1.185, 0.005], [0.194, 0.172, 0.174]);
const jowls = ellipsoid([0, 1.11, 0.02], [0.205, 0.115, 0.158]);
export const muzzle: Field = ellipsoid([0, 1.098, 0.158], [0.076, 0.058, 0.082]);

const cheekTufts = placed(
  [0, 0, 0.035],
  axesAlong([0, 1, 0], [0, 0, 1]),
  flattened(
    0.62,
    union(
      0.01,
      taper([0.155, 1.115, 0], 0.066, [0.245, 1.125, -0.02], 0.011),
      taper([0.14, 1.095, 0], 0.062, [0.228, 1.052, -0.012], 0.011),
    ),
  ),
);

const forelock = union(
  0.012,
  taper([0, 1.325, 0.04], 0.036, [0, 1.372, 0.095], 0.011),
  taper([0, 1.335, 0], 0.038, [0, 1.395, 0.035], 0.011),
);

/** The head without ears or mouth: what the face is laid out on. */
export function skull(p: Vec): number {
  const mass = blend(blend(cranium(p), jowls(p), 0.05), muzzle(p), 0.05);
  return blend(mass, Math.min(cheekTufts(p), forelock(p)), 0.035);
}

/** Places a field modelled with the ear's root at the origin, its tip up Y and its opening toward +Z. */
export function onEar(field: Field): Field {
  return placed(JOINTS.ear, axesAlong(vec3n.sub(JOINTS.earTip, JOINTS.ear), [0.3, 0, 1]), field);
}

const earLeaf = flattened(
  0.52,
  union(
    0.05,
    taper([0, 0.07, 0], 0.07, [0, 0.185, 0], 0.025),
    ellipsoid([0, 0.085, 0], [0.074, 0.105, 0.07]),
  ),
);
const earHollow = flattened(0.6, taper([0, 0.095, 0.062], 0.05, [0, 0.16, 0.045], 0.02));
export const ear: Field = onEar((p) => carve(earLeaf(p), earHollow(p), 0.02));

/** The upper lip as seen from the front: two arcs that meet under the nose and lift at the corners. */
function lipHeight(x: number): number {
  return 1.0775 + 13 * (x - 0.024) ** 2;
}

const philtrum = taper([0, 1.115, 0], 0.0022, [0, lipHeight(0), 0], 0.0024);
const lip = Array.from({ length: 9 }, (_, i) => [i * 0.0078, lipHeight(i * 0.0078), 0]);
const lipStrokes = lip.slice(1).map((point, i) => taper(lip[i], 0.0027, point, 0.0027));
const grin = ellipsoid([0, 1.084, 0], [0.039, 0.036, 0.036]);

/** The open part of the mouth, projected from the front onto the muzzle. */
export function mouth([x, y, z]: Vec): number {
  return Math.max(grin([x, y, 0]), y - lipHeight(x), 0.15 - z);
}

/** The open mouth and the lines of the smile. */
export function smile(p: Vec): number {
  const flat = [p[0], p[1], 0];
  const lines = Math.min(philtrum(flat), ...lipStrokes.map((stroke) => stroke(flat)));
  return Math.min(mouth(p), Math.max(lines, 0.15 - p[2]));
}

const mouthHollow = ellipsoid(frontOf(skull, 0, 1.066), [0.028, 0.011, 0.012]);

export function head(p: Vec): number {
  return blend(carve(skull(p), mouthHollow(p), 0.016), blend(ear(p), ear(mirrored(p)), 0.01), 0.03);
}
