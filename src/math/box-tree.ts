// What trees of points and of triangles share. The root is branch 1 and has all members. Branch `i` gives half of
// its range to `2i` and half to `2i + 1`, and each branch has a box around its members.
import type { Vec3 } from './types.ts';

/** The least and then the greatest x, y and z. */
export const BOX_SIZE = 6;
/** The longest axis of a range is judged by this many of its points. */
const SAMPLES = 16;

export function emptyBoxes(members: number, leafSize: number): Float32Array {
  const depth = Math.ceil(Math.log2(Math.max(members / leafSize, 1)));
  return new Float32Array(BOX_SIZE * 2 ** (depth + 1)).map((_, i) =>
    i % BOX_SIZE < 3 ? Infinity : -Infinity,
  );
}

export function enclosePoint(boxes: Float32Array, branch: number, points: Float32Array, point: number): void {
  for (let axis = 0, at = BOX_SIZE * branch; axis < 3; axis++, at++) {
    const value = points[3 * point + axis];
    if (value < boxes[at]) boxes[at] = value;
    if (value > boxes[at + 3]) boxes[at + 3] = value;
  }
}

export function encloseChildren(boxes: Float32Array, branch: number): void {
  const at = BOX_SIZE * branch;
  for (let k = 0; k < 3; k++) {
    boxes[at + k] = Math.min(boxes[2 * at + k], boxes[2 * at + BOX_SIZE + k]);
    boxes[at + 3 + k] = Math.max(boxes[2 * at + 3 + k], boxes[2 * at + BOX_SIZE + 3 + k]);
  }
}

export function squaredDistanceToBox(boxes: Float32Array, branch: number, point: Vec3): number {
  let sum = 0;
  for (let axis = 0, at = BOX_SIZE * branch; axis < 3; axis++, at++)
    sum += Math.max(boxes[at] - point[axis], point[axis] - boxes[at + 3], 0) ** 2;
  return sum;
}

/** Reorders a range of point numbers into two halves along its longest axis. Returns where the second starts. */
export function splitAtMedian(points: Float32Array, order: Uint32Array, first: number, end: number): number {
  const middle = (first + end) >> 1;
  const axis = longestAxis(points, order, first, end - 1);
  // Quickselect puts the middle point in its place, with none greater before it and none less after.
  let low = first;
  let high = end - 1;
  while (low < high) {
    const pivot = points[3 * order[middle] + axis];
    let i = low;
    let j = high;
    while (i <= j) {
      while (points[3 * order[i] + axis] < pivot) i++;
      while (points[3 * order[j] + axis] > pivot) j--;
      if (i > j) break;
      const held = order[i];
      order[i++] = order[j];
      order[j--] = held;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
  return middle;
}

function longestAxis(points: Float32Array, order: Uint32Array, low: number, high: number): number {
  const step = Math.ceil((high - low) / SAMPLES);
  let longest = 0;
  let most = -1;
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let i = low; i <= high; i += step) {
      min = Math.min(min, points[3 * order[i] + axis]);
      max = Math.max(max, points[3 * order[i] + axis]);
    }
    if (max - min > most) {
      longest = axis;
      most = max - min;
    }
  }
  return longest;
}
