import type { Vec3 } from './types.ts';

const LEAF_SIZE = 8;

/** A k-d tree over some of the points in a flat array, for nearest-point questions. */
export class PointTree {
  readonly #points: Float32Array;
  /** Point numbers. The middle of each range splits it, along the axis that `axes` has in that place. */
  readonly #order: Uint32Array;
  readonly #axes: Uint8Array;

  constructor(points: Float32Array, members: ArrayLike<number>) {
    this.#points = points;
    this.#order = Uint32Array.from(members);
    this.#axes = new Uint8Array(members.length);
    this.#split(0, members.length - 1);
  }

  /** The member with the least squared distance plus `penalty`, if that is within `radius` squared, or -1. */
  nearest(point: Vec3, radius: number, penalty?: (member: number) => number): number {
    const points = this.#points;
    const order = this.#order;
    const axes = this.#axes;
    let best = -1;
    let least = radius * radius;
    const consider = (member: number): void => {
      const at = 3 * member;
      let cost =
        (points[at] - point[0]) ** 2 + (points[at + 1] - point[1]) ** 2 + (points[at + 2] - point[2]) ** 2;
      if (cost <= least && penalty) cost += penalty(member);
      if (cost > least) return;
      least = cost;
      best = member;
    };
    const search = (low: number, high: number): void => {
      if (high - low < LEAF_SIZE) {
        for (let i = low; i <= high; i++) consider(order[i]);
        return;
      }
      const middle = (low + high) >> 1;
      const axis = axes[middle];
      const beyond = point[axis] - points[3 * order[middle] + axis];
      search(beyond < 0 ? low : middle + 1, beyond < 0 ? middle - 1 : high);
      if (beyond * beyond > least) return;
      consider(order[middle]);
      search(beyond < 0 ? middle + 1 : low, beyond < 0 ? high : middle - 1);
    };
    search(0, order.length - 1);
    return best;
  }

  #split(low: number, high: number): void {
    if (high - low < LEAF_SIZE) return;
    const middle = (low + high) >> 1;
    this.#axes[middle] = this.#longestAxis(low, high);
    this.#select(low, high, middle, this.#axes[middle]);
    this.#split(low, middle - 1);
    this.#split(middle + 1, high);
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
