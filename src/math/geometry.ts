import { clamp } from './scalar.ts';
import type { Triple, Vec3 } from './types.ts';

export interface Box {
  readonly min: Triple;
  readonly max: Triple;
}

export const emptyBox = (): Box => ({
  min: [Infinity, Infinity, Infinity],
  max: [-Infinity, -Infinity, -Infinity],
});

export function growBox(box: Box, point: Vec3): void {
  for (let axis = 0; axis < 3; axis++) {
    box.min[axis] = Math.min(box.min[axis], point[axis]);
    box.max[axis] = Math.max(box.max[axis], point[axis]);
  }
}

/** 0 for an empty box. */
export function boxDiagonal({ min, max }: Box): number {
  return max[0] >= min[0] ? Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) : 0;
}

/** The segment may have no length. */
export function distanceToSegment(point: Vec3, head: Vec3, tail: Vec3): number {
  const sx = tail[0] - head[0];
  const sy = tail[1] - head[1];
  const sz = tail[2] - head[2];
  const px = point[0] - head[0];
  const py = point[1] - head[1];
  const pz = point[2] - head[2];
  const squared = sx * sx + sy * sy + sz * sz;
  const t = squared > 0 ? clamp((px * sx + py * sy + pz * sz) / squared, 0, 1) : 0;
  return Math.sqrt((px - t * sx) ** 2 + (py - t * sy) ** 2 + (pz - t * sz) ** 2);
}
