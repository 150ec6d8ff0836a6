// Rules over all of one vertex's values. Each changes the row that it is given.
import type { Row } from '../model/rows.ts';

/** By map number. */
export interface MapFacts {
  /** How many active bones use the map, which is how often it counts in a total. */
  uses(map: number): number;
  isLocked(map: number): boolean;
}

const NO_MAPS: readonly number[] = [];

/** A total that misses by no more than this has only been rounded. */
export const ROUNDING = 1e-4;

/** The total in state C, where each bone that uses a map counts. */
export const totalOfRow = (row: Row, facts: MapFacts): number =>
  row.sum((value, map) => facts.uses(map) * value);

/**
 * Scales the unlocked positive values so that the total is 1. The `painted` maps give way last: only when they
 * alone are too much, or when nothing else can make up the difference.
 */
export function normalizeRow(row: Row, facts: MapFacts, painted = NO_MAPS): void {
  scaleRowTo(1, row, facts, painted);
}

/** The same for any total. */
export function scaleRowTo(total: number, row: Row, facts: MapFacts, painted = NO_MAPS): void {
  const isFree = (value: number, map: number): boolean =>
    value > 0 && facts.uses(map) > 0 && !facts.isLocked(map);
  const isPainted = (value: number, map: number): boolean => isFree(value, map) && painted.includes(map);
  const isOther = (value: number, map: number): boolean => isFree(value, map) && !painted.includes(map);
  const totalOf = (isCounted: typeof isFree): number =>
    row.sum((value, map) => (isCounted(value, map) ? facts.uses(map) * value : 0));
  const scaleTo = (isScaled: typeof isFree, target: number): void => {
    const factor = Math.max(target, 0) / totalOf(isScaled);
    row.update((value, map) => (isScaled(value, map) ? value * factor : value));
  };

  const room = total - totalOf((value, map) => !isFree(value, map));
  if (totalOf(isOther) === 0 || totalOf(isPainted) > room) scaleTo(isPainted, room);
  scaleTo(isOther, room - totalOf(isPainted));
}

/** Keeps the strongest values, up to `count` bones. Locked ones stay, and are counted first. */
export function limitRow(row: Row, facts: MapFacts, count: number): void {
  if (row.sum((value, map) => (value === 0 ? 0 : facts.uses(map))) <= count) return;
  const rankOf = (map: number): number => (facts.isLocked(map) ? Number.MAX_VALUE : Math.abs(row.get(map)));
  const ranked: number[] = [];
  row.forEach((value, map) => {
    if (value !== 0) ranked.push(map);
  });
  ranked.sort((a, b) => rankOf(b) - rankOf(a));
  let taken = 0;
  for (const map of ranked) {
    const uses = facts.uses(map);
    if (facts.isLocked(map) || uses === 0 || taken + uses <= count) taken += uses;
    else row.set(map, 0);
  }
}
