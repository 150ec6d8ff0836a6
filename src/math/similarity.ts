import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { sumOf } from './sum.ts';
import type { Mat4, Quat, Vec3 } from './types.ts';

/** Enough to single out one turn, and too few for rounding to choose among turns that fit alike. */
const SQUARINGS = 20;

export interface Similarity {
  readonly matrix: Mat4;
  readonly scale: number;
  /** In radians. */
  readonly angle: number;
}

/**
 * The turn, even scale and shift that take each of `from` nearest to the same one of `to`. Points on a line leave the
 * turn about it free, and then it is the least. Undefined if all of either list are in one place.
 */
export function fitSimilarity(from: readonly Vec3[], to: readonly Vec3[]): Similarity | undefined {
  const [source, target] = [from, to].map((points) => {
    const centre = vec3d.create();
    for (const point of points) vec3d.addScaled(centre, point, 1 / points.length, centre);
    const offsets = points.map((point) => vec3d.subtract(point, centre));
    return { centre, offsets, spread: Math.sqrt(sumOf(offsets, (offset) => vec3d.lengthSq(offset))) };
  });
  const areSpread = (points: readonly Vec3[]): boolean =>
    points.some((point) => !vec3d.equals(point, points[0]));
  if (!areSpread(from) || !areSpread(to)) return undefined;
  const turn = bestTurn(source.offsets, target.offsets, source.spread * target.spread);
  const scale = target.spread / source.spread;
  const matrix = mat4d.multiply(mat4d.translation(target.centre), mat4d.fromQuat(turn));
  mat4d.translate(mat4d.uniformScale(matrix, scale, matrix), vec3d.negate(source.centre), matrix);
  return { matrix, scale, angle: 2 * Math.acos(Math.min(1, Math.abs(turn[3]))) };
}

/** Horn's method: the leading eigenvector of a 4 × 4 matrix, here found by squaring. `bound` is above all its eigenvalues. */
function bestTurn(from: readonly Vec3[], to: readonly Vec3[], bound: number): Quat {
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = [0, 1, 2].map((a) =>
    [0, 1, 2].map((b) => from.reduce((sum, point, i) => sum + point[a] * to[i][b], 0) / bound),
  );
  let power: Mat4 = Float64Array.from(
    [
      [1 + xx - yy - zz, xy + yx, zx + xz, yz - zy],
      [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
      [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx],
      [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
    ].flat(),
  );
  for (let i = 0; i < SQUARINGS; i++) {
    const squared: Mat4 = mat4d.multiply(power, power);
    const trace: number = squared[0] + squared[5] + squared[10] + squared[15];
    power = Float64Array.from(squared, (value) => value / trace);
  }
  // The last column is the best turn that is nearest to none. It vanishes for a half turn.
  const column = power[15] > 1e-3 ? 3 : [0, 1, 2].reduce((a, b) => (power[5 * b] > power[5 * a] ? b : a));
  return quatd.normalize(Array.from(power).slice(4 * column, 4 * column + 4));
}
