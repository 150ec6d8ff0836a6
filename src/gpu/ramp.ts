// How the weight views turn a value into a colour. The shader and the legend both follow it.
import type { Triple } from '../math/types.ts';
import { NEGATIVE_COLORS, OVER_COLOR, WEIGHT_COLORS } from './colors.ts';

/** The values that a ramp spans. It always includes 0 to 1. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

export const UNIT_RANGE: Range = { low: 0, high: 1 };

/** A value no further than this outside 0 to 1 is rounding. As `ROUNDING` in `shaders/views.wgsl`. */
export const ROUNDING = 1e-3;

/** The least that a ramp widens by. Values just outside take its colours even before it has widened. */
const LEAST_WIDENING = 0.25;

export type Stop = readonly [value: number, color: Triple];

/** The first of 0.25, 0.5, 1, 2, 5, 10, 20 and so on that is at least `size`. */
function roundUp(size: number): number {
  if (size <= LEAST_WIDENING) return LEAST_WIDENING;
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((step) => step * power >= size) ?? 10);
}

/** The range that holds these two values. It widens in round steps, so that most edits leave it as it is. */
export function rangeAround(least: number, greatest: number): Range {
  const low = least < -ROUNDING ? -roundUp(-least - ROUNDING) : 0;
  const top = greatest - ROUNDING;
  if (top <= 1) return { low, high: 1 };
  return { low, high: top <= 2 ? 1 + roundUp(top - 1) : roundUp(top) };
}

const spread = (colors: readonly Triple[], from: number, to: number): Stop[] =>
  colors.map((color, i) => [from + ((to - from) * i) / (colors.length - 1), color]);

/** Ascending. From 0 to 1 a weight keeps its colour whatever the range, so that one stray value flattens nothing. */
export function weightStops({ low, high }: Range): Stop[] {
  return [
    ...spread(NEGATIVE_COLORS, Math.min(low, -LEAST_WIDENING), 0),
    ...spread(WEIGHT_COLORS, 0, 1),
    [Math.max(high, 1 + LEAST_WIDENING), OVER_COLOR],
  ];
}

/** Ascending. A total is coloured by how far it falls short of 1, or exceeds it. */
export function totalStops({ low, high }: Range): Stop[] {
  return [
    [Math.min(low, -LEAST_WIDENING), OVER_COLOR],
    ...spread(NEGATIVE_COLORS, 0, 1),
    ...spread(WEIGHT_COLORS, 1, Math.max(high, 1 + LEAST_WIDENING)),
  ];
}
