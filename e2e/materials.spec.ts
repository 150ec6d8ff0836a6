import { limbGlb } from '../tests/support/gltf.ts';
import { imageOf, mappedLimbGlb } from '../tests/support/mapped-limb.ts';
import { bundle, runInBlankPage } from './support/bundle.ts';
import { expect, test } from './support/fixtures.ts';

const SIZE = 256;
const SHOT = {
  size: SIZE,
  time: 0.8,
  orbit: { target: [-0.3, 0.8, 0], yaw: 0.3, pitch: 0.15, distance: 4.2 },
};
/** Of 255, over the model's pixels: the mean difference of a channel, and the one that 99 in 100 are under. */
const CLOSE = { mean: 3, most: 20 };

let script;
test.beforeAll(async () => (script = await bundle(new URL('./support/beside-three.ts', import.meta.url))));
test.beforeEach(({ app }) => runInBlankPage(app.page, script));

async function draw(page, who, file, more) {
  const shot = { ...SHOT, bytes: Buffer.from(file).toString('base64'), ...more };
  return Buffer.from(
    await page.evaluate(([name, given]) => window.harness[name](given), [who, shot]),
    'base64',
  );
}

/** Over the pixels that are opaque in `mask`. */
function gapOf(one, other, mask = other) {
  const gaps = [];
  for (let i = 0; i < one.length; i++)
    if (i % 4 < 3 && mask[i | 3] === 255) gaps.push(Math.abs(one[i] - other[i]));
  expect(gaps.length / 3).toBeGreaterThan(0.15 * SIZE ** 2);
  gaps.sort((a, b) => a - b);
  return {
    mean: gaps.reduce((a, b) => a + b) / gaps.length,
    most: gaps[Math.floor(0.99 * gaps.length)],
  };
}

function expectClose({ mean, most }) {
  expect(mean).toBeLessThan(CLOSE.mean);
  expect(most).toBeLessThan(CLOSE.most);
}

test('a posed, normal-mapped model looks as it does in three.js under the same light', async ({ page }) => {
  const [own, derived] = [mappedLimbGlb({ tangents: 1 }), mappedLimbGlb()];
  const theirs = await draw(page, 'drawTheirs', own);
  expectClose(gapOf(await draw(page, 'drawOurs', own), theirs));
  const ours = await draw(page, 'drawOurs', derived);
  // three.js derives tangents of unequal lengths, so it is given the ones that we should find.
  expectClose(gapOf(ours, await draw(page, 'drawTheirs', mappedLimbGlb({ tangents: 0 }))));
  // The measure tells one set of tangents from another.
  expect(gapOf(ours, theirs).mean).toBeGreaterThan(3 * CLOSE.mean);
});

test("the file's tangents agree with derived ones under dual quaternions, in a mirror, and from behind", async ({
  page,
}) => {
  const mirror = (json) => (json.nodes[0].scale = [-1, 1, 1]);
  const insideOut = (json, store) => {
    json.materials[0].doubleSided = true;
    const nearHalf = Array.from({ length: 10 * 33 }, (_, i) => i).filter(
      (i) => i % 33 < 8 || (i % 33 > 23 && i % 33 < 32),
    );
    const indices = store(
      nearHalf.flatMap((i) => [i, i + 1, i + 34, i, i + 34, i + 33]),
      'SCALAR',
      { Type: Uint16Array },
    );
    for (const primitive of json.meshes[0].primitives) primitive.indices = indices;
  };
  const cases = [
    [undefined, 'dq'],
    [mirror, 'linear'],
    [insideOut, 'linear'],
  ];
  for (const [change, blending] of cases) {
    const own = await draw(page, 'drawOurs', mappedLimbGlb({ tangents: 0, change }), { blending });
    const derived = await draw(page, 'drawOurs', mappedLimbGlb({ change }), { blending });
    const mask = own.map((value, i) => (i % 4 === 3 && own[i - 3] === own[0] ? 0 : value));
    expectClose(gapOf(own, derived, mask));
  }
});

test('unlit and MToon colours are shown as they were painted, and a cut-out has a smooth edge', async ({
  page,
}) => {
  const colorsOf = async (material, change, look) => {
    const pixels = await draw(page, 'drawOurs', mappedLimbGlb({ material, change }), { look });
    const counts = new Map();
    for (let i = 0; i < pixels.length; i += 4) {
      const color = pixels.toString('hex', i, i + 3);
      counts.set(color, (counts.get(color) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1]).map(([color]) => color);
  };
  const plain = {
    normalTexture: undefined,
    emissiveFactor: undefined,
    pbrMetallicRoughness: { baseColorFactor: [1, 0.216, 0, 1] },
  };
  const unlit = { ...plain, extensions: { KHR_materials_unlit: {} } };
  expect((await colorsOf(unlit, undefined, { backdrop: 'light' })).slice(0, 2)).toEqual(['c4c6ca', 'ff8000']);

  const mtoon = {
    shadeColorFactor: [0, 0, 1],
    shadingToonyFactor: 1,
    shadingShiftFactor: -0.3,
    giEqualizationFactor: 1,
    outlineWidthMode: 'worldCoordinates',
    outlineWidthFactor: 0.04,
    outlineColorFactor: [0, 1, 0],
    outlineLightingMixFactor: 0,
  };
  const toon = await colorsOf({ ...plain, extensions: { ...unlit.extensions, VRMC_materials_mtoon: mtoon } });
  expect(toon.slice(1, 4)).toEqual(
    expect.arrayContaining(['ff8000', '00ff00', expect.stringMatching(/^....[c-e].$/)]),
  );

  // Seen so near that the cut is the only edge, any colour between the two is one that smooths it.
  const cut = { ...unlit, alphaMode: 'MASK', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } };
  const file = mappedLimbGlb({
    material: cut,
    change: (json) => (json.images[0] = imageOf((u, v) => [1, 1, 1, (u + v) / 2])),
  });
  const orbit = { target: [0, 0.5, 0.3], yaw: 0, pitch: 0, distance: 0.5 };
  const pixels = await draw(page, 'drawOurs', file, { orbit, time: 0 });
  expect(new Set(pixels.filter((_, i) => i % 4 === 0)).size).toBeGreaterThanOrEqual(5);
});

test('the light and the backdrop last through a reload, and go into a shared page', async ({
  app,
  page,
}, info) => {
  await app.startWith('limb.glb', limbGlb());
  await app.click('B', 'Clay');
  await app.command('front view');
  const front = async () => app.colorAt((await app.projector())([0.1, 1, 0.17]));
  const inStudio = await front();
  await app.button('Light and backdrop').press('Enter');
  await app.button('Raking').press('Enter');
  await page.keyboard.press('Escape');
  await app.command('pale backdrop');
  const raked = await front();
  expect(raked[0]).toBeLessThan(inStudio[0] - 30);

  /** The backdrop, and the lightest red across the limb. */
  const lookOf = async (canvas) => {
    const { x, y, width, height } = await canvas.boundingBox();
    const row = await app.pixels({ x: x + 4, y: Math.round(y + 0.35 * height), width: width - 8, height: 1 });
    const reds = row.filter((red, i) => i % 4 === 0 && red > row[i + 2] + 15);
    return [row.toString('hex', 0, 3), Math.max(...reds)];
  };
  await page.reload();
  await app.opened('limb.glb');
  await app.click('B', 'Clay');
  const [backdrop, lightest] = await lookOf(page.locator('.viewport canvas').first());
  expect([backdrop, lightest > 150]).toEqual(['c4c6ca', true]);
  await page.goto(await app.share(info.outputPath('shared.html')));
  await expect
    .poll(() => lookOf(page.locator('.viewport canvas').first()))
    .toEqual([backdrop, expect.closeTo(lightest, -0.8)]);
});
