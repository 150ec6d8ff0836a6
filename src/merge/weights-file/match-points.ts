// Which point of a file's mesh is which in one of the model's.
import { vec3d } from 'wgpu-matrix';
import type { Points } from '../../formats/weights-file/points.ts';
import { buildLists, listOf } from '../../math/lists.ts';
import { PointTree } from '../../math/point-tree.ts';
import { toTriple, type Vec3 } from '../../math/types.ts';

/** How far a triangle's mark stands off it, as a share of its size. */
const MARK_HEIGHT = 0.25;

export const inSamePlaces = (a: Points, b: Points, reach: number): boolean =>
  a.positions.length === b.positions.length &&
  a.positions.every((value, i) => Math.abs(value - b.positions[i]) <= reach);

/** True also of a mesh that has been reshaped. */
export const haveSameTriangles = (a: Points, b: Points): boolean =>
  a.positions.length === b.positions.length &&
  a.triangles.length === b.triangles.length &&
  a.triangles.every((point, i) => point === b.triangles[i]);

/**
 * For each of our points that a triangle uses, the one of theirs in its place, and -1 for the others. Undefined unless
 * all have one. Where several lie in one place, as on closed lips, it takes the one with the same triangles around it.
 */
export function matchByPlace(ours: Points, theirs: Points, reach: number): Int32Array | undefined {
  const count = theirs.positions.length / 3;
  const around = buildLists(count, (add) =>
    theirs.triangles.forEach((point, i) => add(point, Math.floor(i / 3))),
  );
  const used = new Uint32Array(count)
    .map((_, point) => point)
    .filter((point) => around.starts[point + 1] > around.starts[point]);
  if (used.length === 0) return undefined;
  const tree = new PointTree(theirs.positions, used);
  const matches = new Int32Array(ours.positions.length / 3).fill(-1);
  for (let corner = 0; corner < ours.triangles.length; corner++) {
    const point = ours.triangles[corner];
    if (matches[point] >= 0) continue;
    const place = toTriple(ours.positions, 3 * point);
    const nearest = tree.nearest(place, reach);
    if (nearest < 0) return undefined;
    matches[point] = nearest;
    if (tree.nearest(place, reach, (other) => (other === nearest ? Infinity : 0)) < 0) continue;

    const mark = markOf(ours, Math.floor(corner / 3));
    const span = vec3d.distance(mark, place) + reach;
    matches[point] = tree.nearest(place, 2 * reach, (other) => {
      let miss = Infinity;
      for (const triangle of listOf(around, other))
        miss = Math.min(miss, vec3d.distance(mark, markOf(theirs, triangle)));
      return (reach * reach * miss) / (miss + span);
    });
  }
  return matches;
}

/** A place just off the triangle's middle, which also tells it from one that lies on it and faces the other way. */
function markOf({ positions, triangles }: Points, triangle: number): Vec3 {
  const [a, b, c] = [0, 1, 2].map((corner) => toTriple(positions, 3 * triangles[3 * triangle + corner]));
  const normal = vec3d.cross(vec3d.subtract(b, a), vec3d.subtract(c, a));
  const middle = vec3d.divScalar(vec3d.add(vec3d.add(a, b), c), 3);
  return vec3d.addScaled(middle, normal, MARK_HEIGHT / (Math.sqrt(vec3d.length(normal)) || 1));
}
