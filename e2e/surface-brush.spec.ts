import { fingersGlb } from '../tests/support/fingers.ts';
import { limbGlb } from '../tests/support/gltf.ts';
import { totals } from '../tests/support/hands.ts';
import { gap, where } from '../tests/support/measure.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';

async function startPainting(app, bytes, bone) {
  await app.startWith('model.glb', bytes);
  await app.click('Paint');
  await app.selectBone(bone);
  await app.page.evaluate(() => document.activeElement.blur());
  for (const key of ['Shift+ArrowLeft', 'Shift+ArrowLeft']) await app.page.keyboard.press(key);
  return app.projector();
}

test('one of two touching fingers is painted and relaxed, and the other stays bit for bit', async ({
  app,
  page,
}) => {
  const at = await startPainting(app, fingersGlb(), 'index');
  const original = await app.saved();
  const half = original.model.vertexCount / 2;
  const ofMiddleFinger = (doc) => ['palm', 'index', 'middle'].map((map) => values(doc, map).slice(half));
  const [from, to] = [0.9, 1.1].map((y) => at([-0.1, y, 0.17]));
  const radius = Math.round(at([0.3, 1, 0.17])[0] - from[0]);
  await app.set('Radius', radius);

  const [x, y] = at([0.06, 1.3, 0.15]).map(Math.round);
  const neighbour = { x, y, width: radius, height: 2 * radius };
  const own = { ...neighbour, x: x - Math.round(1.3 * radius) };
  const unmarked = [await app.pixels(own), await app.pixels(neighbour)];
  await page.mouse.move(...from);
  await expect.poll(async () => gap(await app.pixels(own), unmarked[0])).toBeGreaterThan(100);
  expect(gap(await app.pixels(neighbour), unmarked[1])).toBe(0);

  await app.drag(from, to);
  await app.did('Add on index');
  const painted = await app.saved();
  expect(gap(values(painted, 'index'), values(original, 'index'))).toBeGreaterThan(0.1);
  expect(ofMiddleFinger(painted)).toEqual(ofMiddleFinger(original));

  await page.keyboard.press('8');
  await app.drag(from, to);
  await app.did('Relax');
  const relaxed = await app.saved();
  expect(gap(values(relaxed, 'palm'), values(painted, 'palm'))).toBeGreaterThan(0.05);
  expect(gap(totals(relaxed), totals(painted))).toBeLessThan(1e-5);
  expect(ofMiddleFinger(relaxed)).toEqual(ofMiddleFinger(original));

  // The same stroke does reach the other finger with the screen brush.
  await page.keyboard.press('1');
  await app.command('reach screen');
  await app.drag(from, to);
  await app.did('Add on index');
  expect(ofMiddleFinger(await app.saved())).not.toEqual(ofMiddleFinger(original));
  await app.command('relax weights');
  await app.did('Relax');
});

test('on a bent limb, subtracting from a lone weight is explained, and one click makes it show', async ({
  app,
  page,
}) => {
  const at = await startPainting(app, limbGlb(), 'lower');
  await app.scrub(1);
  await page.keyboard.press('2');
  await page.mouse.click(...at([-0.4, 1, 0.2], 1));
  await expect(page.locator('.toast')).toContainText(
    'does not show in A or B, because "lower" is the only bone',
  );
  await app.click('Give the weight to upper');
  const doc = await app.saved();
  const [middle] = where(doc, (point) => gap(point, [0, 1.4, 0.2]) < 0.01);
  expect(values(doc, 'upper')[middle]).toBeCloseTo(0.1, 6);
  expect(gap(totals(doc), totals({ ...doc, maps: doc.model.fileMaps }))).toBeLessThan(1e-6);
});
