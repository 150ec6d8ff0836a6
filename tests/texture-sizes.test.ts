import { expect, test } from 'vitest';
import { TextureBudget } from '../src/gpu/texture-sizes.ts';

function kept(sides, detail = 1) {
  const budget = new TextureBudget(sides.length, detail);
  return sides.map((side) => budget.take(side, side)[0]);
}

test('many small images leave a large one whole', () => {
  const sides = [...Array(40).fill(512), 4096];
  expect(kept(sides)).toEqual(sides);
});

test.each([1, 0.25])('a hundred huge images fit in 512 MB, times the square of a detail of %d', (detail) => {
  const sides = kept(Array(100).fill(8192), detail);
  const bytesWithMipmaps = sides.reduce((sum, side) => sum + (16 * side ** 2) / 3, 0);
  expect(bytesWithMipmaps).toBeLessThanOrEqual(2 ** 29 * detail ** 2);
  expect(Math.min(...sides)).toBe(512 * detail);
});
