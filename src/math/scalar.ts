/** In radians. */
export const DEGREE = Math.PI / 180;

export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));

export const lerp = (from: number, to: number, t: number): number => from + (to - from) * t;

/** 3t² − 2t³, for t from 0 to 1. */
export const smoothstep = (t: number): number => t * t * (3 - 2 * t);

/** Rises smoothly from 0 at `from` to 1 at `to`. */
export const ramp = (value: number, from: number, to: number): number =>
  smoothstep(clamp((value - from) / (to - from), 0, 1));

/** The upper median. Undefined for no values. */
export function median(values: readonly number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The last index whose value is at most `target` in ascending `values`, or -1. */
export function lastAtMost(values: ArrayLike<number>, target: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= target) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
