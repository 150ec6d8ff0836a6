import { lerp } from '../math/scalar.ts';

export interface StrokePoint {
  readonly x: number;
  readonly y: number;
  readonly pressure: number;
}

/** The distance between dabs, in radii. */
const DAB_SPACING = 0.25;

/** Lays dabs at even steps along the pointer's path, however that path is cut into events. */
export class DabSpacer {
  #last: StrokePoint | undefined;
  /** How far the pointer has gone since the last dab. */
  #travelled = 0;

  /** The dabs on the way to `point`. A stroke's first point is a dab. */
  advance(point: StrokePoint, radius: number): StrokePoint[] {
    const from = this.#last;
    this.#last = point;
    if (!from) return [point];
    const step = Math.max(DAB_SPACING * radius, 1);
    const length = Math.hypot(point.x - from.x, point.y - from.y);
    const dabs: StrokePoint[] = [];
    let along = Math.max(step - this.#travelled, 0);
    for (; along <= length && length > 0; along += step) {
      const t = along / length;
      dabs.push({
        x: lerp(from.x, point.x, t),
        y: lerp(from.y, point.y, t),
        pressure: lerp(from.pressure, point.pressure, t),
      });
    }
    this.#travelled = length - (along - step);
    return dabs;
  }
}
