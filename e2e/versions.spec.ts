import { limbGlb, open } from '../tests/support/gltf.ts';
import { saveProject } from '../src/formats/project.ts';
import { BAND_VERTICES, bandedGlb } from '../tests/support/shared-buffer.ts';
import { bundle, runInBlankPage } from './support/bundle.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

const GEOMETRY = ['triangles', 'colours', 'vertices', 'bind positions'];

test("two versions of a document show side by side, and neither rebuilds the other's buffers", async ({
  app,
  page,
}) => {
  await runInBlankPage(page, await bundle(new URL('./support/side-by-side.ts', import.meta.url)));
  const step = (name) => page.evaluate((given) => window.harness.step(given), name);
  const pane = (index) => app.pixels({ x: 300 * index, y: 0, width: 300, height: 300 });
  const geometryIn = ({ created }) => created.filter((label) => GEOMETRY.includes(label));

  expect(geometryIn(await step('one'))).toEqual(GEOMETRY);
  const bent = await pane(0);
  expect(difference(bent, await pane(1))).toBeLessThan(0.001);

  const second = await step('two');
  expect([geometryIn(second), second.written]).toEqual([[], [1]]);
  const straight = await pane(1);
  expect(difference(bent, await pane(0))).toBe(0);
  expect(difference(bent, straight)).toBeGreaterThan(0.03);

  expect(await step('paintNow')).toEqual({ created: [], written: [1] });
  expect(await step('paintBefore')).toEqual({ created: [], written: [0] });
  expect(await step('swap')).toEqual({ created: [], written: [] });
  expect(difference(straight, await pane(0))).toBeLessThan(0.001);
  expect(await step('addClip')).toEqual({ created: [], written: [] });

  const other = await step('anotherModel');
  expect(geometryIn(other)).toEqual(GEOMETRY);
  expect(other.written).not.toContain(1);
  expect(difference(straight, await pane(1))).toBeLessThan(0.001);
  expect(difference(bent, await pane(0))).toBeGreaterThan(0.02);
});

test('primitives that share their vertices each keep their own material and colours', async ({
  app,
  page,
}) => {
  const change = (json, store) => {
    json.materials = [{ pbrMetallicRoughness: { baseColorFactor: [0, 0, 1, 1] } }, {}];
    const [low, middle, high] = json.meshes[0].primitives;
    const colors = (color) => store(Array(BAND_VERTICES).fill(color), 'VEC4');
    Object.assign(low, { material: 1 }).attributes.COLOR_0 = colors([1, 0, 0, 1]);
    Object.assign(middle, { material: 1 }).attributes.COLOR_0 = colors([0, 1, 0, 1]);
    high.material = 0;
  };
  await app.startWith('bands.glb', bandedGlb({ change }));
  await expect(page.locator('.status')).toContainText('1,157 vertices');
  const at = await app.projector();
  for (const [channel, y] of [0.3, 1, 1.7].entries()) {
    const color = await app.colorAt(at([0, y, 0]));
    expect(color[channel]).toBeGreaterThan(2 * Math.max(...color.toSpliced(channel, 1)));
  }
});

test("a project's additions last through an edit, the autosave and Save", async ({ app, page }) => {
  const large = new Uint8Array(2 ** 21 + 5).map((_, i) => i % 251);
  const attachments = new Map([['later', { data: { a: 1 }, buffers: [large, Uint8Array.of(7)] }]]);
  await app.start();
  await app.open('limb.sinew.glb', saveProject({ ...(await open(limbGlb())), attachments }));
  await app.selectBone('lower');
  await app.click('Helper bone');
  await expect(page.locator('.status')).toContainText('Autosaved');
  await page.reload();
  await app.opened('limb.sinew.glb');
  const { data, buffers } = (await app.saved()).attachments.get('later');
  expect([data, Buffer.compare(buffers[0], large), [...buffers[1]]]).toEqual([{ a: 1 }, 0, [7]]);
});
