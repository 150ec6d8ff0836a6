import { readFileSync } from 'node:fs';
import { NORMAL_TOLERANCE, PARITY_CASES, POSITION_TOLERANCE } from '../src/benchmark/parity-cases.ts';
import { BUILT_IN_PATH, casesOf, hasShared } from '../tests/support/shared.ts';
import { bundle, runInBlankPage } from './support/bundle.ts';
import { expect, test } from './support/fixtures.ts';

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

for (const { name, canFlatten } of PARITY_CASES) {
  test(`${name} matches the CPU twin`, async ({ page }) => {
    const { position, normal } = await call(page, 'ofCase', name);
    expect(position).toBeLessThan(POSITION_TOLERANCE);
    if (!canFlatten) expect(normal).toBeLessThan(NORMAL_TOLERANCE);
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
