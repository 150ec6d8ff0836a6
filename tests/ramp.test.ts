import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rangeOfMap } from '../src/app/map-range.ts';
import { WEIGHT_COLORS, ZERO_COLOR } from '../src/gpu/colors.ts';
import { rangeAround, ROUNDING, totalStops, UNIT_RANGE, weightStops } from '../src/gpu/ramp.ts';
import { withValues } from '../src/model/weight-map.ts';
import { limbGlb, open } from './support/gltf.ts';

test('the range stays at 0 to 1 through rounding, and widens in round steps', () => {
  expect(rangeAround(-1e-5, 1.0005)).toEqual(UNIT_RANGE);
  expect(rangeAround(-0.01, 1.01)).toEqual({ low: -0.25, high: 1.25 });
  expect(rangeAround(-1, 2)).toEqual({ low: -1, high: 2 });
  expect(rangeAround(-0.3, 37)).toEqual({ low: -0.5, high: 50 });
});

test('any range holds its values, in nine ascending stops that leave 0 to 1 as it was', () => {
  const sizes = fc.double({ min: 0, max: 1e30, noNaN: true });
  const inside = (stops) => stops.filter(([value]) => value > 0 && value <= 1);
  fc.assert(
    fc.property(sizes, sizes, (below, greatest) => {
      const range = rangeAround(-below, greatest);
      expect(range.low).toBeLessThanOrEqual(ROUNDING - below);
      expect(range.high).toBeGreaterThanOrEqual(greatest - ROUNDING);
      for (const stopsOf of [weightStops, totalStops]) {
        const values = stopsOf(range).map(([value]) => value);
        expect(values).toHaveLength(9);
        expect(values).toEqual(values.toSorted((a, b) => a - b));
        expect(inside(stopsOf(range))).toEqual(inside(stopsOf(UNIT_RANGE)));
      }
    }),
    { seed: 16 },
  );
});

test('weight reads by lightness alone, and a trace differs from zero in blue only', () => {
  // Eyes that lack red or green cones see lightness mostly from one of the two channels.
  for (const redShare of [0.1, 0.2126, 0.35]) {
    const lightness = WEIGHT_COLORS.map(
      ([r, g, b]) => (redShare * r ** 2.2 + (0.93 - redShare) * g ** 2.2 + 0.07 * b ** 2.2) ** (1 / 2.2),
    );
    lightness.slice(1).forEach((value, i) => expect(value - lightness[i]).toBeGreaterThan(0.05));
  }
  const [red, green, blue] = WEIGHT_COLORS[0].map((channel, k) => Math.abs(channel - ZERO_COLOR[k]));
  expect(Math.max(red, green)).toBeLessThan(0.05);
  expect(blue).toBeGreaterThan(0.12);
});

test("a map's range counts only what is shown, and reads only the pages that an edit changed", async () => {
  const opened = await open(limbGlb({ rings: 80 }));
  const last = opened.model.vertexCount - 1;
  const withValue = (doc, vertex, value) => ({
    ...doc,
    maps: new Map(doc.maps).set('lower', withValues(doc.maps.get('lower'), [[vertex, value]])),
  });
  expect(rangeOfMap(opened, 'lower')).toEqual(UNIT_RANGE);
  expect(rangeOfMap(opened, undefined)).toEqual(UNIT_RANGE);

  const doc = withValue(opened, last, 3);
  expect(rangeOfMap(doc, 'lower')).toEqual({ low: 0, high: 5 });
  const hidden = { ...doc, rig: { ...doc.rig, hiddenMeshes: [{ mesh: 'skin' }] } };
  expect(rangeOfMap(hidden, 'lower')).toEqual(UNIT_RANGE);

  // A page that was read again would now give 50.
  doc.maps.get('lower').get(2).values[0] = 50;
  expect(rangeOfMap(withValue(doc, 100, -1), 'lower')).toEqual({ low: -1, high: 5 });
});
