// Rules over all of one vertex's values. Each changes the row that it is given.
import type { Row } from '../model/rows.ts';

export interface MapFacts {
  /** How many active bones use the map, which is how often it counts in a total. */
  readonly uses: (name: string) => number;
  readonly isLocked: (name: string) => boolean;
}

/**
 * Scales the unlocked positive values so that the total is 1. Those in `painted` give way last: only when they
 * alone are too much, or when nothing else can make up the difference.
 */
export function normalizeRow(row: Row, { uses, isLocked }: MapFacts, painted: readonly string[] = []): void {
  const total = (names: readonly string[]): number =>
    names.reduce((sum, name) => sum + uses(name) * row.get(name)!, 0);
  const scaleTo = (names: readonly string[], target: number): void => {
    const factor = Math.max(target, 0) / total(names);
    for (const name of names) row.set(name, row.get(name)! * factor);
  };
  const free = [...row.keys()].filter((name) => uses(name) > 0 && !isLocked(name) && row.get(name)! > 0);
  const room = 1 - total([...row.keys()].filter((name) => !free.includes(name)));
  const [kept, others] = [true, false].map((side) => free.filter((name) => painted.includes(name) === side));
  if (others.length === 0 || total(kept) > room) scaleTo(kept, room);
  scaleTo(others, room - total(kept));
}

/** Keeps the strongest values, up to `count` bones. Locked ones stay, and are counted first. */
export function limitRow(row: Row, { uses, isLocked }: MapFacts, count: number): void {
  const rank = ([name, value]: [string, number]): number =>
    isLocked(name) ? Number.MAX_VALUE : Math.abs(value);
  let taken = 0;
  for (const [name, value] of [...row].sort((a, b) => rank(b) - rank(a))) {
    if (value === 0) continue;
    if (isLocked(name) || uses(name) === 0 || taken + uses(name) <= count) taken += uses(name);
    else row.set(name, 0);
  }
}
