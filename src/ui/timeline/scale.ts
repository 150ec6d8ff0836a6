// Between times and places along the timeline.
import type { Playhead } from '../../editor/playhead.ts';
import type { Span } from '../../evaluate/evaluate.ts';
import { lerp } from '../../math/scalar.ts';

/** In CSS pixels. The style sheet takes it from here. */
export const ROW_HEIGHT = 20;
/** In CSS pixels: how far a lane's canvas reaches past each end, so that the first and last key are whole. */
export const OVERHANG = 8;
const MOST_TICKS = 20;

/** The time that is shown as 0. A joint that repeats alone counts its own frames. */
export const originOf = (playhead: Playhead, span: Span): number =>
  playhead.source.value === 'joint' ? span.start : 0;

/** 0 at the start of the view, and 1 at its end. */
export const shareOf = (time: number, { start, end }: Span): number => (time - start) / (end - start || 1);

export const leftOf = (time: number, view: Span): string => `left: ${100 * shareOf(time, view)}%`;

export const timeAt = (clientX: number, lane: DOMRect, { start, end }: Span): number =>
  lerp(start, end, (clientX - lane.left) / lane.width);

/** Round numbers of frames between two. None is so near the end that its label would stick out. */
export function ticksBetween(start: number, end: number): number[] {
  if (end <= start) return [];
  const rough = Math.max(1, (end - start) / MOST_TICKS);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough)!;
  const first = Math.ceil(start / step - 1e-4);
  const last = Math.floor((end - 0.02 * (end - start)) / step);
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}
