import { expect, test } from 'vitest';
import { adapterOf } from '../src/gpu/adapter.ts';
import { Resolution } from '../src/viewport/resolution.ts';
import { forSeeds } from './support/rigs.ts';

/** The scale of each frame, on a screen of 60 Hz. `pixels` is what they cost at full resolution, in milliseconds. */
function scalesOf(resolution, { fixed = 0, pixels = 0 }) {
  return Array.from({ length: 100 }, () => {
    const { scale } = resolution;
    resolution.note(Math.max(fixed + pixels * scale ** 2, 1000 / 60));
    return scale;
  });
}

test('the resolution falls only as far as it helps, and comes back', () => {
  const resolution = new Resolution();
  const loads = [
    { pixels: 33 },
    { pixels: 60 },
    { pixels: 300 },
    { pixels: 10 },
    { fixed: 80 },
    { fixed: 80, pixels: 300 },
  ];
  expect(loads.map((load) => scalesOf(resolution, load).at(-1))).toEqual([1, 0.7, 0.5, 1, 1, 0.5]);
});

test('under any steady load it settles', () => {
  const resolution = new Resolution();
  forSeeds(500, (next) => {
    const scales = scalesOf(resolution, { fixed: 100 * next() ** 3, pixels: 300 * next() ** 3 });
    expect(new Set(scales.slice(50)).size).toBe(1);
  });
});

test('a hitch changes nothing', () => {
  const resolution = new Resolution();
  for (let frame = 0; frame < 50; frame++) {
    resolution.note(frame % 4 === 0 ? 500 : 20);
    expect(resolution.scale).toBe(1);
  }
});

test.each([
  [{ vendor: 'apple', architecture: 'metal-3' }, 'apple metal-3', false],
  [{ vendor: 'mesa', description: 'llvmpipe (LLVM 15)' }, 'llvmpipe (LLVM 15)', true],
  [{ vendor: '', isFallbackAdapter: true }, 'Not named by this browser', true],
  [undefined, 'Not named by this browser', false],
])('the adapter %o is named and judged', (adapterInfo, name, isSoftware) => {
  expect(adapterOf({ adapterInfo })).toEqual({ name, isSoftware });
});
