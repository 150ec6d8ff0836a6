// How far a row of bones can reach, and what that leaves each bone free to do.
import { vec3d } from 'wgpu-matrix';
import { turnBy } from '../../math/direction.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/types.ts';

const acos = (cosine: number): number => Math.acos(clamp(cosine, -1, 1));

/** In the methods, `i` is a bone and `d` the distance from its head to the goal. */
export class Reach {
  readonly lengths: Float64Array;
  /** The farthest and the nearest that bones `i` onward can reach. */
  readonly far: Float64Array;
  readonly near: Float64Array;
  count = 0;

  readonly #cubes: Float64Array;

  constructor(capacity: number) {
    this.lengths = new Float64Array(capacity);
    this.far = new Float64Array(capacity + 1);
    this.near = new Float64Array(capacity + 1);
    this.#cubes = new Float64Array(capacity + 1);
  }

  /** Call when the first `count` lengths have been set. All must be above 0. */
  measure(count: number): void {
    this.count = count;
    this.far[count] = 0;
    this.near[count] = 0;
    this.#cubes[count] = 0;
    for (let i = count - 1, longest = 0; i >= 0; i--) {
      const length = this.lengths[i];
      longest = Math.max(longest, length);
      this.far[i] = this.far[i + 1] + length;
      this.near[i] = Math.max(0, 2 * longest - this.far[i]);
      // The cube of the sum less the sum of the cubes, built up without that subtraction.
      this.#cubes[i] = this.#cubes[i + 1] + 3 * length * this.far[i + 1] * this.far[i];
    }
  }

  /** The least distance from the bone's tip to the goal that the later bones can span. */
  low(i: number, d: number): number {
    return Math.max(this.near[i + 1], Math.abs(d - this.lengths[i]));
  }

  /** The greatest distance from the bone's tip to the goal that the later bones can span. */
  high(i: number, d: number): number {
    return Math.min(this.far[i + 1], d + this.lengths[i]);
  }

  /** The yardstick for the bone's angle to the goal line. Nearer than the rest can reach, it goes on growing. */
  widestAngle(i: number, d: number): number {
    const length = this.lengths[i];
    const rest = this.far[i + 1];
    return d > rest
      ? acos((length * length + d * d - rest * rest) / (2 * length * d))
      : acos(length / (2 * rest)) + (rest - d) / length;
  }

  /** The share of its widest angle that bends a straight chain into an even arc. */
  evenShare(i: number): number {
    return Math.sqrt(1 - this.#cubes[i + 1] / this.#cubes[i]);
  }

  /** How far from the goal the tip ends, at an angle to the goal line. */
  gapAt(i: number, d: number, angle: number): number {
    const length = this.lengths[i];
    return Math.sqrt((d - length) ** 2 + 4 * d * length * Math.sin(angle / 2) ** 2);
  }

  /** The bone's direction: `aim`, turned about `normal` until its tip ends `gap` from the goal. The last one points at it. */
  directionFor(i: number, d: number, gap: number, aim: Vec3, normal: Vec3, out: Vec3): Vec3 {
    const least = Math.abs(d - this.lengths[i]);
    const most = d + this.lengths[i];
    // In the ratio of the squared sine to the squared cosine of half the angle.
    const opened = Math.max(0, (gap - least) * (gap + least));
    const left = Math.max(0, (most - gap) * (most + gap));
    const whole = opened + left;
    if (i === this.count - 1 || whole === 0) return vec3d.copy(aim, out);
    return turnBy(aim, normal, (left - opened) / whole, (2 * Math.sqrt(opened * left)) / whole, out);
  }
}
