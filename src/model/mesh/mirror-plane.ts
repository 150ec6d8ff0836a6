import { boxDiagonal } from '../../math/geometry.ts';
import { PointTree } from '../../math/point-tree.ts';
import { median } from '../../math/scalar.ts';
import { toTriple, type Triple, type Vec3 } from '../../math/types.ts';
import { bindPositions } from './bind-space.ts';
import { derived } from '../derived.ts';
import type { Document, Model } from '../document.ts';
import { AXES, type MirrorPlane } from '../rig.ts';
import { headOf } from '../skeleton/skeleton.ts';

/** A mirror image counts within this fraction of the model's size. */
export const MIRROR_TOLERANCE = 0.01;
const SAMPLES = 300;
/** A later candidate must beat an earlier one by this much, so X and an offset of 0 win ties. */
const MARGIN = 1e-3;

export const mirrorPlaneOf = (doc: Document): MirrorPlane => doc.rig.mirror ?? detectPlane(doc.model);

/** Signed, in metres. */
export const sideOf = ({ axis, offset }: MirrorPlane, point: Vec3): number =>
  point[AXES.indexOf(axis)] - offset;

export function reflect(plane: MirrorPlane, point: Vec3): Triple {
  const image = toTriple(point);
  image[AXES.indexOf(plane.axis)] -= 2 * sideOf(plane, point);
  return image;
}

/** For a displacement. */
export const reflectVector = ({ axis }: MirrorPlane, vector: Vec3): Triple =>
  reflect({ axis, offset: 0 }, vector);

/** For an axis of rotation, or for angles about X, Y and Z. */
export const reflectAxis = ({ axis }: MirrorPlane, turn: Vec3): Triple =>
  toTriple(AXES.map((name, k) => (name === axis ? turn[k] : 0 - turn[k])));

export const vertexTree = derived(
  (model: Model) =>
    new PointTree(
      bindPositions(model),
      new Uint32Array(model.vertexCount).map((_, vertex) => vertex),
    ),
);

/** The plane across which most of the bind mesh, and of the joints, has a mirror image. */
export const detectPlane = derived((model: Model): MirrorPlane => {
  const positions = bindPositions(model);
  const heads = Float32Array.from(model.skeleton.bones.flatMap((bone) => headOf(model.skeleton, bone)));
  const headTree = new PointTree(heads, [...model.skeleton.bones.keys()]);
  const tolerance = MIRROR_TOLERANCE * boxDiagonal(model.bounds);

  // What lies on a plane mirrors itself, which says nothing: a flat skeleton would choose its own plane.
  const matched = (plane: MirrorPlane, points: Float32Array, tree: PointTree): number => {
    const count = Math.min(SAMPLES, points.length / 3);
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const point = toTriple(points, 3 * Math.floor((i * points.length) / 3 / count));
      const image = reflect(plane, point);
      const found = Math.abs(sideOf(plane, point)) > tolerance ? tree.nearest(image, tolerance) : -1;
      if (found >= 0)
        sum += 1 - Math.hypot(...image.map((value, k) => value - points[3 * found + k])) / tolerance;
    }
    return sum / (count || 1);
  };

  let best = { plane: { axis: 'x', offset: 0 } as MirrorPlane, score: 0 };
  AXES.forEach((axis, k) => {
    // A prop in one hand shifts the middle of the box, but not that of the joints.
    const joints = Array.from(heads.filter((_, i) => i % 3 === k)).sort((a, b) => a - b);
    const middles = [
      (model.bounds.min[k] + model.bounds.max[k]) / 2,
      (joints[0] + joints.at(-1)!) / 2,
      median(joints)!,
    ];
    for (const offset of [0, ...middles.filter(Number.isFinite)]) {
      const plane = { axis, offset };
      const score = matched(plane, positions, vertexTree(model)) + matched(plane, heads, headTree);
      if (score > best.score + MARGIN) best = { plane, score };
    }
  });
  return best.plane;
});
