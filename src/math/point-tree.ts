import type { Vec3 } from './types.ts';

const LEAF_SIZE = 8;
/** The least and then the greatest x, y and z. */
const BOX_SIZE = 6;
/** In a crowd of points in one place, a penalty chooses among this many. Otherwise each search would cost them all. */
const MOST_WEIGHED = 128;

/** A k-d tree over some of the points in a flat array, for nearest-point questions. */
export class PointTree {
  readonly #points: Float32Array;
  /** Point numbers. The root has them all, and branch `i` gives half of its range to `2i` and half to `2i + 1`. */
  readonly #order: Uint32Array;
  /** Around each branch's points. */
  readonly #boxes: Float32Array;

  constructor(points: Float32Array, members: ArrayLike<number>) {
    const depth = Math.ceil(Math.log2(Math.max(members.length / LEAF_SIZE, 1)));
    this.#points = points;
    this.#order = Uint32Array.from(members);
    this.#boxes = new Float32Array(BOX_SIZE * 2 ** (depth + 1));
    this.#build(1, 0, members.length);
  }

  /**
   * The member with the least squared distance plus `penalty`, if that is within `radius` squared, or -1. A penalty
   * is not negative, and `Infinity` rules a member out. To rule out many, leave them out of the tree.
   */
  nearest(point: Vec3, radius: number, penalty?: (member: number) => number): number {
    const points = this.#points;
    const order = this.#order;
    let best = -1;
    let least = radius * radius;
    /** How many members were not ruled out, and the squared distance to the closest of them. */
    let weighed = 0;
    let closest = Infinity;
    const couldWin = (squared: number): boolean =>
      (best < 0 ? squared <= least : squared < least) && (weighed < MOST_WEIGHED || squared < closest);

    const consider = (member: number): void => {
      const at = 3 * member;
      const squared =
        (points[at] - point[0]) ** 2 + (points[at + 1] - point[1]) ** 2 + (points[at + 2] - point[2]) ** 2;
      if (!couldWin(squared)) return;
      const cost = penalty ? squared + penalty(member) : squared;
      if (cost === Infinity) return;
      weighed++;
      closest = Math.min(closest, squared);
      if (cost > least) return;
      least = cost;
      best = member;
    };
    const search = (branch: number, first: number, end: number): void => {
      if (end - first <= LEAF_SIZE) {
        for (let i = first; i < end; i++) consider(order[i]);
        return;
      }
      const middle = (first + end) >> 1;
      const toLower = this.#squaredDistance(2 * branch, point);
      const toUpper = this.#squaredDistance(2 * branch + 1, point);
      if (toLower <= toUpper && couldWin(toLower)) search(2 * branch, first, middle);
      if (couldWin(toUpper)) search(2 * branch + 1, middle, end);
      if (toLower > toUpper && couldWin(toLower)) search(2 * branch, first, middle);
    };
    search(1, 0, order.length);
    return best;
  }

  /** To the nearest place in a branch's box. */
  #squaredDistance(branch: number, point: Vec3): number {
    const boxes = this.#boxes;
    let sum = 0;
    for (let axis = 0, at = BOX_SIZE * branch; axis < 3; axis++, at++)
      sum += Math.max(boxes[at] - point[axis], point[axis] - boxes[at + 3], 0) ** 2;
    return sum;
  }

  #build(branch: number, first: number, end: number): void {
    const boxes = this.#boxes;
    const at = BOX_SIZE * branch;
    if (end - first <= LEAF_SIZE) {
      boxes.fill(Infinity, at, at + 3).fill(-Infinity, at + 3, at + BOX_SIZE);
      for (let i = first; i < end; i++) {
        for (let axis = 0; axis < 3; axis++) {
          const value = this.#points[3 * this.#order[i] + axis];
          if (value < boxes[at + axis]) boxes[at + axis] = value;
          if (value > boxes[at + 3 + axis]) boxes[at + 3 + axis] = value;
        }
      }
      return;
    }
    const middle = (first + end) >> 1;
    this.#select(first, end - 1, middle, this.#longestAxis(first, end - 1));
    this.#build(2 * branch, first, middle);
    this.#build(2 * branch + 1, middle, end);
    for (let k = 0; k < BOX_SIZE; k++) {
      const pick = k < 3 ? Math.min : Math.max;
      boxes[at + k] = pick(boxes[2 * at + k], boxes[2 * at + BOX_SIZE + k]);
    }
  }

  /** Judged by a few of the points. */
  #longestAxis(low: number, high: number): number {
    const step = Math.ceil((high - low) / 16);
    let longest = 0;
    let most = -1;
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let i = low; i <= high; i += step) {
        min = Math.min(min, this.#points[3 * this.#order[i] + axis]);
        max = Math.max(max, this.#points[3 * this.#order[i] + axis]);
      }
      if (max - min > most) {
        longest = axis;
        most = max - min;
      }
    }
    return longest;
  }

  /** Quickselect: puts the point of that rank in its place, with none greater before it and none less after. */
  #select(low: number, high: number, rank: number, axis: number): void {
    const points = this.#points;
    const order = this.#order;
    while (low < high) {
      const pivot = points[3 * order[rank] + axis];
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
      if (j < rank) low = i;
      if (rank < i) high = j;
    }
  }
}
