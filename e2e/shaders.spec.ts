import { readFileSync } from 'node:fs';
import { BUILT_IN_PATH, casesOf, hasShared } from '../tests/support/shared.ts';
import { bundle, runInBlankPage } from './support/bundle.ts';
import { expect, test } from './support/fixtures.ts';

/** Of the model's size. */
const POSITION_TOLERANCE = 2e-5;
/** A normal is packed into ten bits twice, each time to within 0.001, and a blend can magnify the first. */
const NORMAL_TOLERANCE = 0.01;

let script;
test.beforeAll(async () => (script = await bundle(new URL('./support/parity.ts', import.meta.url))));
test.beforeEach(({ app }) => runInBlankPage(app.page, script));

const call = (page, name, argument) =>
  page.evaluate(([method, given]) => window.harness[method](given), [name, argument]);

test('the built-in character matches the CPU twin in all three states', async ({ page }) => {
  const { position, normal } = await call(page, 'ofFile', readFileSync(BUILT_IN_PATH, 'base64'));
  expect(position).toBeLessThan(POSITION_TOLERANCE);
  expect(normal).toBeLessThan(NORMAL_TOLERANCE);
});

const MIXED = {
  'bone 1': { map: null, state: 'a', range: [0.2, 0.7] },
  'bone 2': { map: null, strength: 0.2, scaleByLength: true },
  'bone 3': { map: 'bone 4', state: 'c' },
  'bone 5': { active: false },
  'bone 6': { state: 'b' },
};

const BLENDED = {
  'bone 7': { map: null, range: [0.3, 1], blended: true },
  'bone 8': { map: null, state: 'c', range: [0.1, 1.2], strength: 0.6, blended: true },
  'bone 9': { range: [0.2, 1.5], strength: 3, blended: true },
  'bone 10': { map: null, range: [0, 2], active: false, blended: true },
  'bone 11': { blended: true },
};

const taking = (more) => ({ map: null, range: [0.3, 1.2], blended: true, takesFrom: 'parent', ...more });
/** Bones 1, 7, 13 and 19 hang from bone 0, and each of the others from the one before it. */
const TAKING = {
  'bone 0': taking(),
  'bone 3': taking({ strength: 0.7 }),
  'bone 6': taking(),
  'bone 9': taking({ map: 'bone 9', strength: 3 }),
  'bone 15': taking({ strength: 0.8 }),
  'bone 16': taking({ map: 'bone 14', strength: 2 }),
  'bone 17': taking(),
};

const RIGS = {
  '12 influences': { influences: 12 },
  '601 bones': { bones: 601 },
  'falloff 128': { rig: { falloff: 128 } },
  'falloff 0': { rig: { falloff: 0 } },
  'clamped negatives': { negative: true },
  'signed negatives': { negative: true, rig: { negatives: 'signed' } },
  'absolute negatives': { negative: true, rig: { negatives: 'absolute' } },
  'faster bones': { influences: 9, rig: { fasterBones: true } },
  'bones without maps, ranges and their own states': {
    influences: 6,
    rig: { bones: MIXED, fasterBones: true },
  },
  'blended bones among all the other kinds': {
    influences: 6,
    rig: { bones: { ...MIXED, ...BLENDED }, fasterBones: true },
  },
  'a blended bone that has a map, and signed negatives': {
    negative: true,
    rig: { bones: { 'bone 9': BLENDED['bone 9'] }, negatives: 'signed' },
  },
  'bones that take from parents of every kind': {
    influences: 12,
    rig: { bones: { ...MIXED, ...BLENDED, ...TAKING } },
  },
  'several bones that take from one parent': {
    influences: 12,
    negative: true,
    rig: {
      bones: {
        'bone 7': taking(),
        'bone 8': taking(),
        'bone 13': taking({ map: 'bone 0' }),
        'bone 19': taking(),
      },
    },
  },
  'morph targets': { morphs: true },
  'morph targets in several uploads': { morphs: true, vertices: 40_000, influences: 1, states: 0b010 },
  'uneven and mirrored scale': { influences: 1, scales: [2, -1, 1], states: 0b010 },
  'influences split over several bindings': { vertices: 9000, influences: 8, maxBytes: 500_000 },
  'two visible states': { states: 0b101 },
};

for (const [name, recipe] of Object.entries(RIGS)) {
  test(`a rig with ${name} matches the CPU twin`, async ({ page }) => {
    const { position, normal } = await call(page, 'ofRig', recipe);
    expect(position).toBeLessThan(POSITION_TOLERANCE);
    // Negative weights can flatten a blend, and a flat matrix has no one normal.
    if (!recipe.negative) expect(normal).toBeLessThan(NORMAL_TOLERANCE);
  });
}

test('the GPU follows random edits and their undos', async ({ page }) => {
  expect((await call(page, 'ofEdits', 60)).position).toBeLessThan(POSITION_TOLERANCE);
});

test('64 bones without maps work on 200,000 vertices', async ({ page }) => {
  expect(await call(page, 'ofDistanceAlone', { vertices: 200_000, bones: 64 })).toBeLessThan(
    POSITION_TOLERANCE,
  );
});

test('a page can outgrow its slots and the spare room', async ({ page }) => {
  expect((await call(page, 'ofGrowth')).position).toBeLessThan(POSITION_TOLERANCE);
});

test('a range can become blended, and go back', async ({ page }) => {
  expect((await call(page, 'ofBlending')).position).toBeLessThan(POSITION_TOLERANCE);
});

test('the weight view reads blended weights', async ({ page }) => {
  const segment = { head: [0, 0, 0], tail: [0, 0, 1] };
  const blended = { ...segment, range: [1, 3], blended: true };
  const bones = [
    { ...segment, map: 'skin', state: 'c' },
    { ...blended, map: null },
    { ...blended, map: 'mask' },
  ];
  const points = [
    { at: [2, 0, 0], values: { skin: 0.8, mask: 0.5 }, expect: [0.2, 0.4, 0.2] },
    { at: [1, 0, 0], values: { skin: 0.8, mask: 0.6 }, expect: [0, 0.5, 0.3] },
    { at: [4, 0, 0], values: { skin: 0.8, mask: 1 }, expect: [0.8, 0, 0] },
  ];
  expect(await call(page, 'ofWeightCases', [{ name: 'blended', bones, points }])).toEqual([]);
});

if (hasShared) {
  test('the weight cases pass through the shader', async ({ page }) => {
    expect(await call(page, 'ofWeightCases', casesOf('weights'))).toEqual([]);
  });
}
