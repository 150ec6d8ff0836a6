// The plane across which the bind pose is symmetric, and images across it.
import { vec3d } from 'wgpu-matrix';
import { PointTree } from '../../math/point-tree.ts';
import { fromDegrees, toDegrees } from '../../math/rotation.ts';
import { toTriple, type Triple, type Vec3 } from '../../math/types.ts';
import { bindPositions } from './bind-space.ts';
import { derived } from '../derived.ts';
import type { Document, Model } from '../document.ts';
import { AXES, type MirrorPlane } from '../rig.ts';
import { AXIS_NORMALS, findSymmetry } from './symmetry.ts';

/** A chosen plane faces along an axis. A detected one may stand at any angle. */
export interface Plane extends MirrorPlane {
  /** A unit vector, if the plane is turned. `axis` is then the nearest axis, and `offset` lies along this. */
  readonly normal?: Triple;
}

export const mirrorPlaneOf = (doc: Document): Plane => doc.rig.mirror ?? detectPlane(doc.model);

export const normalOf = ({ axis, normal }: Plane): Triple => normal ?? AXIS_NORMALS[AXES.indexOf(axis)];

/** The angle between the plane's normal and its axis, in radians. */
export const turnOfPlane = (plane: Plane): number => Math.acos(normalOf(plane)[AXES.indexOf(plane.axis)]);

/** Signed, in metres. */
export const sideOf = (plane: Plane, point: Vec3): number => vec3d.dot(normalOf(plane), point) - plane.offset;

export function reflect(plane: Plane, point: Vec3): Triple {
  const [x, y, z] = normalOf(plane);
  const shift = 2 * sideOf(plane, point);
  return [point[0] - shift * x, point[1] - shift * y, point[2] - shift * z];
}

/** For a displacement. */
export const reflectVector = ({ axis, normal }: Plane, vector: Vec3): Triple =>
  reflect({ axis, normal, offset: 0 }, vector);

/** For an axis of rotation. */
export const reflectAxis = (plane: Plane, turn: Vec3): Triple =>
  toTriple(reflectVector(plane, turn).map((part) => 0 - part));

/** For degrees about X, Y and Z. Whole turns are kept. */
export function reflectAngles(plane: Plane, angles: Vec3): Triple {
  const acrossAxis = reflectAxis({ axis: plane.axis, offset: 0 }, angles);
  if (!plane.normal) return acrossAxis;
  const turn = fromDegrees(angles);
  return toDegrees([...reflectAxis(plane, turn), turn[3]], acrossAxis);
}

export const vertexTree = derived(
  (model: Model) =>
    new PointTree(
      bindPositions(model),
      new Uint32Array(model.vertexCount).map((_, vertex) => vertex),
    ),
);

/** The plane across which most of the bind mesh, and of the joints, has a mirror image. */
export const detectPlane = derived((model: Model): Plane => {
  const { normal, offset } = findSymmetry(model, vertexTree(model));
  const sizes = normal.map(Math.abs);
  const k = sizes.indexOf(Math.max(...sizes));
  const sign = Math.sign(normal[k]);
  const plane = { axis: AXES[k], offset: sign * offset };
  return sizes[k] === 1 ? plane : { ...plane, normal: toTriple(normal.map((part) => sign * part)) };
});
