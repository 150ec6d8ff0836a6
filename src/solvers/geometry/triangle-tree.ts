import {
  BOX_SIZE,
  emptyBoxes,
  encloseChildren,
  splitAtMedian,
  squaredDistanceToBox,
} from '../../math/box-tree.ts';
import type { Vec3 } from '../../math/types.ts';
import { closestOnTriangle, Hit, rayOnTriangle, type TriangleMesh } from './triangle-hit.ts';

const LEAF_SIZE = 4;
/** A ray's way through a box is lengthened by this factor, so that rounding never makes it miss a flat one. */
const BOX_SLACK = 1 + 1e-9;

/** Says whether a hit counts. The hit is reused, and the same tree must not be searched from in here. */
export type HitFilter = (hit: Hit) => boolean;

/** A tree of boxes over triangles, for closest points and rays. It takes n log n time to build. */
export class TriangleTree implements TriangleMesh {
  readonly positions: Float32Array;
  readonly corners: Uint32Array;
  /** Triangle numbers, as the branches divide them. */
  readonly #order: Uint32Array;
  readonly #boxes: Float32Array;
  readonly #trial = new Hit();

  constructor(positions: Float32Array, corners: Uint32Array) {
    const count = corners.length / 3;
    this.positions = positions;
    this.corners = corners;
    this.#order = new Uint32Array(count).map((_, triangle) => triangle);
    this.#boxes = emptyBoxes(count, LEAF_SIZE);
    const centres = new Float32Array(3 * count);
    corners.forEach((vertex, corner) => {
      const at = corner - (corner % 3);
      for (let axis = 0; axis < 3; axis++) centres[at + axis] += positions[3 * vertex + axis] / 3;
    });
    this.#build(centres, 1, 0, count);
  }

  /** Overwrites `positions`. The branches keep their triangles, which takes linear time and suits a mesh that is posed. */
  moveTo(positions: ArrayLike<number>): void {
    this.positions.set(positions);
    this.#build(undefined, 1, 0, this.#order.length);
  }

  /** Finds the closest place within `radius` that `accepts` lets count. Without one, `out` is left as it was. */
  closest(point: Vec3, radius: number, out: Hit, accepts?: HitFilter): boolean {
    let found = false;
    this.near(point, radius, (hit) => {
      if (accepts && !accepts(hit)) return Infinity;
      found = true;
      out.copy(hit);
      return hit.distance;
    });
    return found;
  }

  /**
   * Visits the closest place on each triangle within `radius`, nearer ones mostly first. `visit` returns a radius,
   * and the search goes on within the least so far.
   */
  near(point: Vec3, radius: number, visit: (hit: Hit) => number): void {
    const trial = this.#trial;
    this.#search(
      radius,
      (branch) => Math.sqrt(squaredDistanceToBox(this.#boxes, branch, point)),
      (triangle, reach) => {
        closestOnTriangle(this, triangle, point, trial);
        return trial.distance <= reach ? visit(trial) : Infinity;
      },
    );
  }

  /**
   * Finds the first hit, on either side of a triangle, that `accepts` lets count. Distances are in lengths of
   * `direction`, from 0 to `far`. Without a hit, `out` is left as it was.
   */
  cast(origin: Vec3, direction: Vec3, far: number, out: Hit, accepts?: HitFilter): boolean {
    const trial = this.#trial;
    let found = false;
    this.#search(
      far,
      (branch) => this.#entry(branch, origin, direction),
      (triangle, reach) => {
        if (!rayOnTriangle(this, triangle, origin, direction, trial) || trial.distance > reach)
          return Infinity;
        if (accepts && !accepts(trial)) return Infinity;
        found = true;
        out.copy(trial);
        return trial.distance;
      },
    );
    return found;
  }

  /** Tries the triangles of each branch within reach. `attempt` may return a shorter reach. */
  #search(
    firstReach: number,
    distanceTo: (branch: number) => number,
    attempt: (triangle: number, reach: number) => number,
  ): void {
    const order = this.#order;
    let reach = Math.min(firstReach, Number.MAX_VALUE);
    const descend = (branch: number, first: number, end: number): void => {
      if (end - first <= LEAF_SIZE) {
        for (let i = first; i < end; i++) reach = Math.min(reach, attempt(order[i], reach));
        return;
      }
      const middle = (first + end) >> 1;
      const toLower = distanceTo(2 * branch);
      const toUpper = distanceTo(2 * branch + 1);
      if (toLower <= toUpper && toLower <= reach) descend(2 * branch, first, middle);
      if (toUpper <= reach) descend(2 * branch + 1, middle, end);
      if (toLower > toUpper && toLower <= reach) descend(2 * branch, first, middle);
    };
    descend(1, 0, order.length);
  }

  /** Where the ray enters a branch's box, or `Infinity`. */
  #entry(branch: number, origin: Vec3, direction: Vec3): number {
    let enter = 0;
    let leave = Infinity;
    for (let axis = 0, at = BOX_SIZE * branch; axis < 3; axis++, at++) {
      const toLow = this.#boxes[at] - origin[axis];
      const toHigh = this.#boxes[at + 3] - origin[axis];
      const step = direction[axis];
      if (step === 0) {
        if (toLow > 0 || toHigh < 0) return Infinity;
        continue;
      }
      enter = Math.max(enter, (step > 0 ? toLow : toHigh) / step);
      leave = Math.min(leave, (step > 0 ? toHigh : toLow) / step);
    }
    return enter <= leave * BOX_SLACK ? enter : Infinity;
  }

  /** Without `centres`, it only fits the boxes again. */
  #build(centres: Float32Array | undefined, branch: number, first: number, end: number): void {
    if (end - first <= LEAF_SIZE) return this.#fitLeaf(branch, first, end);
    const middle = centres ? splitAtMedian(centres, this.#order, first, end) : (first + end) >> 1;
    this.#build(centres, 2 * branch, first, middle);
    this.#build(centres, 2 * branch + 1, middle, end);
    encloseChildren(this.#boxes, branch);
  }

  #fitLeaf(branch: number, first: number, end: number): void {
    const { positions, corners } = this;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = first; i < end; i++) {
        const at = 3 * this.#order[i];
        const a = positions[3 * corners[at] + axis];
        const b = positions[3 * corners[at + 1] + axis];
        const c = positions[3 * corners[at + 2] + axis];
        low = Math.min(low, a, b, c);
        high = Math.max(high, a, b, c);
      }
      this.#boxes[BOX_SIZE * branch + axis] = low;
      this.#boxes[BOX_SIZE * branch + 3 + axis] = high;
    }
  }
}
