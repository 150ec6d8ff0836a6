import { NORMAL_TOLERANCE, POSITION_TOLERANCE } from '../src/benchmark/parity-cases.ts';
import { bundle, runInBlankPage } from './support/bundle.ts';
import { expect, test } from './support/fixtures.ts';

const STRAIN_TOLERANCE = 1e-3;

let script;
test.beforeAll(async () => (script = await bundle(new URL('./support/pane-parity.ts', import.meta.url))));
test.beforeEach(({ app }) => runInBlankPage(app.page, script));

const call = (page, name, argument) =>
  page.evaluate(([method, given]) => window.harness[method](given), [name, argument]);

const RIGS = {
  '12 influences, 200 bones, morphs and an engine': {
    influences: 12,
    bones: 200,
    morphs: true,
    engine: { maxInfluences: 4, weightBits: 8 },
  },
  'uneven scale and a raw engine': { scales: [1.5, 0.7, 1], engine: { raw: true } },
  'mirrored scale': { scales: [1, 1, -1], canFlatten: true },
  'signed negatives': { negative: true, rig: { negatives: 'signed' }, canFlatten: true },
  'bones without maps': {
    rig: {
      bones: {
        'bone 1': { map: null, state: 'a', range: [0.2, 0.7] },
        'bone 7': { map: null, range: [0.3, 1], blended: true },
      },
    },
  },
};

test('dual quaternions and volume loss match the CPU twin', async ({ page }) => {
  for (const [name, { canFlatten, ...recipe }] of Object.entries(RIGS)) {
    const { position, normal, volume } = await call(page, 'ofRig', recipe);
    expect(position, name).toBeLessThan(POSITION_TOLERANCE);
    // A flat matrix has no one normal, and bones whose scales cancel have no volume to compare with.
    if (canFlatten) continue;
    expect(normal, name).toBeLessThan(NORMAL_TOLERANCE);
    expect(volume, name).toBeLessThan(STRAIN_TOLERANCE);
  }
});

test('stretch, volume loss and distance have the figures that they should', async ({ page }) => {
  const near = (value) => expect.closeTo(value, 4);
  // A pull of 0.2 is spread over a length of 0.4. Halfway through a twist of 120°, a ring has half its radius.
  const known = [
    [0, 0.5],
    [0, 0.75],
    [0, 0],
  ].map((range) => range.map(near));
  for (const scale of [1e-3, 1, 1e3]) expect(await call(page, 'ofKnownStrains', scale)).toEqual(known);

  for (const blending of ['linear', 'dq']) {
    const { miss, greatest } = await call(page, 'ofStretch', blending);
    expect(miss).toBeLessThan(STRAIN_TOLERANCE);
    expect(greatest).toBeGreaterThan(0.5);
  }

  const { measured, expected } = await call(page, 'ofDistances');
  expect(measured).toEqual(
    expected.map(({ largest, mean }) => ({ largest: near(largest), mean: near(mean) })),
  );
  for (const { mean } of measured) expect(mean).toBeGreaterThan(1e-3);
});

test('skinning only the pages that changed gives what skinning all of them does', async ({ page }) => {
  for (const view of ['total', 'stretch'])
    expect(await call(page, 'ofStillPose', { view, count: 4 }), view).toEqual([]);
});
