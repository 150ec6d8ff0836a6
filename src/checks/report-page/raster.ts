// A picture that is drawn on the CPU, with a depth for each pixel. It is drawn at twice its size, to smooth its edges.
import { pngDataUrl } from '../../formats/png.ts';
import type { Triple } from '../../math/types.ts';

const SCALE = 2;

/** Points have x to the right and y down, in pixels of the result, and a z that grows toward the eye. */
export class Raster {
  readonly #width: number;
  readonly #height: number;
  readonly #colors: Uint8Array;
  readonly #depths: Float32Array;

  constructor(width: number, height: number, background: Triple) {
    this.#width = SCALE * width;
    this.#height = SCALE * height;
    this.#depths = new Float32Array(this.#width * this.#height).fill(-Infinity);
    this.#colors = new Uint8Array(3 * this.#depths.length);
    for (let i = 0; i < this.#colors.length; i++) this.#colors[i] = background[i % 3];
  }

  /** Draws either side. `points` and `colors` have three numbers for each vertex. */
  triangle(points: Float32Array, colors: Float32Array, first: number, second: number, third: number): void {
    const a = 3 * first;
    const b = 3 * second;
    const c = 3 * third;
    const ax = SCALE * points[a];
    const ay = SCALE * points[a + 1];
    const abx = SCALE * points[b] - ax;
    const aby = SCALE * points[b + 1] - ay;
    const acx = SCALE * points[c] - ax;
    const acy = SCALE * points[c + 1] - ay;
    const area = abx * acy - aby * acx;
    if (!area) return;
    const left = Math.max(Math.ceil(ax + Math.min(0, abx, acx)), 0);
    const right = Math.min(ax + Math.max(0, abx, acx), this.#width - 1);
    const bottom = Math.min(ay + Math.max(0, aby, acy), this.#height - 1);
    for (let y = Math.max(Math.ceil(ay + Math.min(0, aby, acy)), 0); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const u = ((x - ax) * acy - (y - ay) * acx) / area;
        const v = (abx * (y - ay) - aby * (x - ax)) / area;
        const w = 1 - u - v;
        if (u < 0 || v < 0 || w < -1e-9) continue;
        const pixel = y * this.#width + x;
        const depth = w * points[a + 2] + u * points[b + 2] + v * points[c + 2];
        if (depth <= this.#depths[pixel]) continue;
        this.#depths[pixel] = depth;
        for (let k = 0; k < 3; k++)
          this.#colors[3 * pixel + k] = w * colors[a + k] + u * colors[b + k] + v * colors[c + k];
      }
    }
  }

  /** How far behind the surface that has been drawn a point is. */
  depthBehind([x, y, z]: Triple): number {
    const column = Math.round(SCALE * x);
    const isInside = column >= 0 && column < this.#width;
    return ((isInside ? this.#depths[Math.round(SCALE * y) * this.#width + column] : undefined) ?? z) - z;
  }

  /** A ring over all that has been drawn. With `inner` 0, it is a disc. */
  ring([x, y]: Triple, inner: number, outer: number, color: Triple): void {
    const right = Math.min(SCALE * (x + outer), this.#width - 1);
    const bottom = Math.min(SCALE * (y + outer), this.#height - 1);
    for (let row = Math.max(Math.ceil(SCALE * (y - outer)), 0); row <= bottom; row++) {
      for (let column = Math.max(Math.ceil(SCALE * (x - outer)), 0); column <= right; column++) {
        const distance = Math.hypot(column / SCALE - x, row / SCALE - y);
        if (distance >= inner && distance <= outer) this.#colors.set(color, 3 * (row * this.#width + column));
      }
    }
  }

  line(from: Triple, to: Triple, radius: number, color: Triple): void {
    const steps = Math.min(Math.ceil(SCALE * Math.hypot(to[0] - from[0], to[1] - from[1])), 4 * this.#width);
    for (let i = 0; i <= steps; i++) {
      const along = (axis: number): number => from[axis] + ((to[axis] - from[axis]) * i) / (steps || 1);
      this.ring([along(0), along(1), 0], 0, radius, color);
    }
  }

  toDataUrl(): string {
    const width = this.#width / SCALE;
    const height = this.#height / SCALE;
    const sums = new Uint16Array(3 * width * height);
    for (let y = 0, from = 0; y < this.#height; y++) {
      for (let x = 0; x < this.#width; x++) {
        const to = 3 * (Math.floor(y / SCALE) * width + Math.floor(x / SCALE));
        for (let k = 0; k < 3; k++) sums[to + k] += this.#colors[from++];
      }
    }
    return pngDataUrl(width, height, new Uint8Array(sums.map((sum) => sum / SCALE ** 2)));
  }
}
