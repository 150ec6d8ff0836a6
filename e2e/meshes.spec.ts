import { hidePiece } from '../src/edits/meshes.ts';
import { saveProject } from '../src/formats/project.ts';
import { dressedGlb, verticesOfMesh } from '../tests/support/dressed.ts';
import { open } from '../tests/support/gltf.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';

const ELBOW = [0, 1.2, 0.2];
const STAGE = { x: 300, y: 120, width: 600, height: 460 };
const isBlue = ([red, , blue]) => blue > red + 40;
const isRed = ([red, , blue]) => red > blue + 40;

async function countPixels(app, passes, clip) {
  const pixels = await app.pixels(clip);
  return pixels.filter((_, i) => i % 4 === 0 && passes(pixels.subarray(i, i + 3))).length;
}

const limbIsDrawn = (app) =>
  expect.poll(() => countPixels(app, isRed), { timeout: 30_000 }).toBeGreaterThan(2000);

/** Opens a model in one pane, seen from the front. */
async function start(app, bytes) {
  await app.startWith('dressed.glb', bytes);
  await limbIsDrawn(app);
  for (const key of ['b', 'Shift+ArrowLeft', 'Shift+ArrowLeft']) await app.page.keyboard.press(key);
  return app.projector();
}

/** Every map's values on a mesh. */
const weightsOf = (doc, mesh) =>
  ['upper', 'lower', 'hand'].map((map) => {
    const all = values(doc, map);
    return verticesOfMesh(doc, mesh).map((vertex) => all[vertex]);
  });

test('a body is painted under a hidden or X-rayed garment, which stays bit for bit', async ({
  app,
  page,
}) => {
  const before = await open(dressedGlb());
  const at = await start(app, dressedGlb());
  expect(isBlue(await app.colorAt(at(ELBOW)))).toBe(true);
  await page.mouse.click(...at(ELBOW), { button: 'right' });
  await page.getByRole('group', { name: 'sleeve' }).getByRole('button', { name: 'Hide' }).click();
  await app.did('Hide sleeve');
  expect(isRed(await app.colorAt(at(ELBOW)))).toBe(true);
  await expect(page.locator('.mesh-note')).toContainText('1 hidden');
  await expect(page.locator('.verdict')).toHaveText('Shown: no faults');

  await app.click('Paint');
  await app.selectBone('hand');
  const stroke = async (reach, height) => {
    await app.set('Reach', reach);
    await app.drag(at([-0.05, height, 0.2]), at([0.05, height, 0.2]), { steps: 2 });
    await app.did('Add on hand');
  };
  await stroke('Surface', 1.2);
  const hidden = await app.saved();
  expect(weightsOf(hidden, 'sleeve')).toEqual(weightsOf(before, 'sleeve'));
  expect(weightsOf(hidden, 'skin')[2].some(Boolean)).toBe(true);
  expect(hidden.rig.hiddenMeshes).toEqual([{ mesh: 'sleeve' }]);

  // Nothing guards an X-rayed mesh, so it is the brush that must pass it by.
  await page.mouse.move(...at(ELBOW));
  for (const key of ['Alt+h', 'Alt+x']) await page.keyboard.press(key);
  await app.did('X-ray sleeve');
  await stroke('Through', 0.8);
  const xrayed = await app.saved();
  expect(weightsOf(xrayed, 'sleeve')).toEqual(weightsOf(before, 'sleeve'));
  expect(weightsOf(xrayed, 'skin')).not.toEqual(weightsOf(hidden, 'skin'));

  await app.click('End X-ray', 'Meshes');
  await page.getByRole('button', { name: 'sleeve', exact: true }).hover();
  await app.click('Lock sleeve');
  await app.set('Reach', 'Surface');
  await page.mouse.click(...at(ELBOW));
  await expect(page.locator('.toast', { hasText: 'because the mesh is locked there' })).toBeVisible();
  await app.did('Lock sleeve');
});

for (const alphaMode of ['MASK', 'BLEND']) {
  test(`a pick passes through the clear half of a ${alphaMode} card`, async ({ app, page }) => {
    const at = await start(app, dressedGlb({ alphaMode }));
    for (const [x, hidden] of [
      [-0.1, 'Arm of skin'],
      [0.1, 'card'],
    ]) {
      await page.mouse.move(...at([x, 0.4, 0.25]));
      await page.keyboard.press('Shift+H');
      await app.did(`Hide ${hidden}`);
    }
  });
}

test('a row dots its mesh, the search hides it, and the probe gives a rigid part to its bone', async ({
  app,
  page,
}) => {
  const at = await start(app, dressedGlb());
  const dotted = () =>
    countPixels(app, ([red, green, blue]) => red === 0x4f && green === 0xd1 && blue === 0xc5, STAGE);
  await app.click('Meshes');
  const before = await dotted();
  await app.button('sleeve').hover();
  await expect.poll(dotted).toBeGreaterThan(before + 100);
  await page.mouse.move(0, 0);
  await expect.poll(dotted).toBe(before);

  await app.command('hide sleeve');
  await app.did('Hide sleeve');
  await page.mouse.click(...at([0, 2.425, 0.27]));
  await expect(page.locator('.probe')).toContainText('This part is rigid');
  await expect(page.getByLabel('Map value of hand')).toHaveValue('1');
});

test('a shared page leaves out what a project has hidden', async ({ app, page }, testInfo) => {
  const doc = hidePiece({ mesh: 'ring', shell: 2 }, true)(await open(dressedGlb()));
  await start(app, saveProject(hidePiece({ mesh: 'sleeve' }, true)(doc)));
  await page.goto(await app.share(testInfo.outputPath('shared.html')));
  await limbIsDrawn(app);
  expect(await countPixels(app, ([red, green, blue]) => blue > Math.max(red, green) + 80)).toBe(0);
});
