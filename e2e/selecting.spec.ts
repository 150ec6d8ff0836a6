import { limbGlb } from '../tests/support/gltf.ts';
import { where } from '../tests/support/measure.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';

/** The limb has 16 vertices in each ring, and a ring every 0.1 m. The camera looks at it from the front. */
async function startSelecting(app, ...keys) {
  await app.startWith('limb.glb', limbGlb());
  await app.pane(0);
  for (const key of ['w', 'Shift+ArrowLeft', 'Shift+ArrowLeft', ...keys]) await app.page.keyboard.press(key);
  return app.projector();
}

const expectSelected = (page, count) =>
  expect(page.locator('.section[aria-label="Selection"] .detail')).toHaveText(
    count === undefined ? '' : `${count} selected`,
  );

async function hasDot(app, [x, y]) {
  const [red, green, blue] = await app.colorAt([Math.floor(x), Math.floor(y)]);
  return Math.hypot(red - 0x4f, green - 0xd1, blue - 0xc5) < 12;
}

test('a box takes what is in sight or all through, on the posed limb, and only dots in sight are drawn', async ({
  app,
  page,
}) => {
  const at = await startSelecting(app);
  await app.scrub(1);
  // Bent, the forearm lies along −X, with its rings upright.
  const box = [at([-0.45, 1.3, 0], 1), at([-0.55, 0.7, 0], 1)];
  await app.drag(...box);
  await expectSelected(page, 9);
  await app.set('Select through', true);
  await app.drag(...box);
  await expectSelected(page, 16);
  expect(await hasDot(app, at([-0.5, 1, 0.2], 2))).toBe(true);

  await app.drag(at([-0.4, 1.3, 0], 1), at([-0.6, 1.05, 0], 1), { hold: 'Control' });
  await expectSelected(page, 9);
  await page.keyboard.press('Control+I');
  await page.keyboard.press('Control+A');
  await expectSelected(page, 21 * 16 + 16);
  // This is behind the upper arm, between the dots on its front.
  expect(await hasDot(app, at([0, 0.5, -0.2], 2))).toBe(false);

  await app.drag(...box, { release: false });
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await expectSelected(page, 21 * 16 + 16);

  // The inverse of everything is nothing, which is not the same as no selection.
  await page.keyboard.press('Control+I');
  await expectSelected(page, 0);
  await app.selectBone('hand');
  await app.click('Flood the selection');
  await expect(page.locator('.toast')).toContainText('because the selection is empty');
  await page.mouse.click(...at([0.5, 0.3, 0]));
  await expectSelected(page, undefined);
});

test('loops, shells, a lasso and bones select, a flood fades with the soft edge, and F frames the last pick', async ({
  app,
  page,
}) => {
  const at = await startSelecting(app, 'b', 'u');
  await app.click('Shell');
  await page.mouse.click(...at([0, 0.5, 0.2]));
  await expectSelected(page, 21 * 16);
  await app.selectBone('lower');
  await app.set('Weight above', 0.9);
  await app.click('Select by bone');
  await expectSelected(page, 9 * 16);

  await app.click('Lasso');
  await app.drag(at([-0.5, 0.3, 0]), at([0.03, 0.46, 0.2]), { hold: 'Shift', release: false });
  for (const point of [
    [0.03, 0.54, 0.2],
    [-0.03, 0.54, 0.2],
    [-0.03, 0.46, 0.2],
    [0.03, 0.45, 0.2],
  ])
    await page.mouse.move(...at(point));
  await page.mouse.up();
  await expectSelected(page, 9 * 16 + 1);

  await page.mouse.dblclick(...at([0.04, 1, 0.19]));
  await expectSelected(page, 16);
  await page.keyboard.press('.');
  await expectSelected(page, 48);
  await page.keyboard.press(',');
  await app.set('Soft edge (m)', 0.2);
  await app.selectBone('hand');
  await app.click('Flood the selection');
  await app.did(/Flood/);
  const doc = await app.saved();
  const hand = values(doc, 'hand');
  for (const [height, value] of [
    [1, 1],
    [1.1, 0.5],
    [0.9, 0.5],
    [0.7, 0],
  ]) {
    for (const vertex of where(doc, ([, y]) => Math.abs(y - height) < 0.01))
      expect(hand[vertex]).toBeCloseTo(value, 4);
  }

  const { y, height } = await page.locator('.viewport').boundingBox();
  const offCentre = async (point) => Math.abs((await app.projector())(point)[1] - y - height / 2);
  await app.selectBone('upper');
  await page.keyboard.press('f');
  expect(await offCentre([0, 0.5, 0])).toBeLessThan(2);
  await app.click('Grow');
  await page.keyboard.press('f');
  expect(await offCentre([0, 1, 0])).toBeLessThan(2);
});
