import { changedPages, expandPage, PAGE_SIZE, type WeightMap } from './weight-map.ts';

const oldValues = new Float32Array(PAGE_SIZE);
const newValues = new Float32Array(PAGE_SIZE);

/** Visits, in vertex order, the values of `after` that differ from those of `before`. Some may be 0. */
export function forEachChangedValue(
  before: WeightMap,
  after: WeightMap,
  visit: (vertex: number, value: number) => void,
): void {
  for (const number of [...changedPages(before, after)].sort((a, b) => a - b)) {
    expandPage(before.get(number), oldValues);
    expandPage(after.get(number), newValues);
    for (let i = 0; i < PAGE_SIZE; i++)
      if (newValues[i] !== oldValues[i]) visit(number * PAGE_SIZE + i, newValues[i]);
  }
}
