import type { Vec3 } from './types.ts';

const LEAF_SIZE = 8;

/** A k-d tree over some of the points in a flat array, for nearest-point questions. */
export class PointTree {
  readonly #points: Float32Array;
  /** Point numbers. The middle of each range splits it, along x, y and z in turn. */
  readonly #order: Uint32Array;

  constructor(points: Float32Array, members: ArrayLike<number>) {
    this.#points = points;
    this.#order = Uint32Array.from(members);
    this.#split(0, members.length - 1, 0);
  }

  /** The member with the least squared distance plus `penalty`, if that is within `radius` squared, or -1. */
  nearest(point: Vec3, radius: number, penalty?: (member: number) => number): number {
    const [points, order] = [this.#points, this.#order];
    let [best, least] = [-1, radius * radius];
    const consider = (member: number): void => {
      const at = 3 * member;
      let cost =
        (points[at] - point[0]) ** 2 + (points[at + 1] - point[1]) ** 2 + (points[at + 2] - point[2]) ** 2;
      if (cost <= least && penalty) cost += penalty(member);
      if (cost > least) return;
      least = cost;
      best = member;
    };
    const search = (low: number, high: number, axis: number): void => {
      if (high - low < LEAF_SIZE) {
        for (let i = low; i <= high; i++) consider(order[i]);
        return;
      }
      const middle = (low + high) >> 1;
      const beyond = point[axis] - points[3 * order[middle] + axis];
      consider(order[middle]);
      search(beyond < 0 ? low : middle + 1, beyond < 0 ? middle - 1 : high, (axis + 1) % 3);
      if (beyond * beyond <= least)
        search(beyond < 0 ? middle + 1 : low, beyond < 0 ? high : middle - 1, (axis + 1) % 3);
    };
    search(0, order.length - 1, 0);
    return best;
  }

  #split(low: number, high: number, axis: number): void {
    if (high - low < LEAF_SIZE) return;
    const middle = (low + high) >> 1;
    this.#select(low, high, middle, axis);
    this.#split(low, middle - 1, (axis + 1) % 3);
    this.#split(middle + 1, high, (axis + 1) % 3);
  }

  /** Quickselect: puts the point of that rank in its place, with none greater before it and none less after. */
  #select(low: number, high: number, rank: number, axis: number): void {
    const [points, order] = [this.#points, this.#order];
    while (low < high) {
      const pivot = points[3 * order[rank] + axis];
      let [i, j] = [low, high];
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
