import { limbGlb } from '../tests/support/gltf.ts';
import { shapedLimbGlb } from '../tests/support/face.ts';
import { bindPoint, where } from '../tests/support/measure.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

const isBackground = (color) => Math.max(...color) < 60;

test('an orthographic view paints only what faces it, and lasts through a reload until it is turned', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb({ sides: 32 }));
  await app.click('B', 'Paint');
  await app.selectBone('hand');
  await app.set('Reach', 'Screen');
  await app.set('Radius', 60);
  await page.getByTitle('Look along Z').click();
  await expect(app.button('Orthographic')).toHaveAttribute('aria-pressed', 'true');
  const at = await app.projector();
  expect(at([0.1, 0.5, 0.2])[0]).toBeCloseTo(at([0.1, 0.5, -5])[0]);
  await page.mouse.click(...at([0, 1.4, 0.2]));
  await app.did('Add on hand');
  const doc = await app.saved();
  const map = values(doc, 'hand');
  const painted = where(doc, () => true).filter((vertex) => map[vertex] !== 0);
  expect(painted.length).toBeGreaterThan(10);
  expect(Math.min(...painted.map((vertex) => bindPoint(doc, vertex)[2]))).toBeGreaterThan(-0.05);

  await app.click('Inspect', 'Shaded');
  const [floorX, floorY] = at([0.3, 0, 0]);
  const floor = await app.pixels({ x: Math.round(floorX), y: Math.round(floorY) - 2, width: 1, height: 5 });
  expect(Math.max(...floor.filter((_, i) => i % 4 === 0))).toBeGreaterThan(50);
  await app.projector();
  const before = await app.pane(0);
  await page.goto(app.url);
  await app.opened('limb.glb');
  expect(difference(before, await app.pane(0))).toBeLessThan(0.001);
  await page.keyboard.press('Shift+ArrowLeft');
  await expect(app.button('Orthographic')).toHaveAttribute('aria-pressed', 'false');
});

test('the ramp widens for the panes on show, holds still in a stroke, and lies over the texture', async ({
  app,
  page,
}) => {
  const change = (json, store) => {
    json.materials = [{ pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1] } }];
    const downward = store(Array(11 * 17).fill([0, -1, 0]), 'VEC3');
    for (const primitive of json.meshes[0].primitives) {
      primitive.material = 0;
      primitive.attributes.NORMAL = downward;
    }
  };
  const weights = ([, y]) => (y < 1 ? [[0, 3]] : [[1, 1]]);
  await app.startWith('limb.glb', limbGlb({ weights, change }));
  const labels = page.locator('.ramp .labels span').filter({ hasText: /./ });
  await app.click('Total');
  await expect(labels).toHaveText(['0', '0.5', '1', '5']);
  await app.click('B');
  await expect(labels).toHaveText(['0', '0.5', '1']);

  await app.click('Paint');
  await app.selectBone('lower');
  await app.click('Map');
  const at = await app.projector();
  const before = await app.colorAt(at([0, 1.5, 0.2]));
  // A value of 1 that faces the eye is bright, although its normal points at the floor.
  expect(before[0]).toBeGreaterThan(220);
  await app.drag(at([0, 1.3, 0.2]), at([0, 1.7, 0.2]), { release: false });
  await expect.poll(async () => (await app.colorAt(at([0, 1.5, 0.2])))[2]).not.toBe(before[2]);
  await expect(labels).toHaveCount(3);
  await page.mouse.up();
  await expect(labels).toHaveCount(4);

  await page.mouse.move(0, 0);
  const greenness = async (y) => {
    const [red, green] = await app.colorAt(at([0, y, 0.2]));
    return green - red;
  };
  expect(await greenness(0.5)).toBeLessThan(10);
  await app.click('Over the texture');
  expect(await greenness(0.5)).toBeGreaterThan(40);
  expect(await greenness(1.5)).toBeLessThan(10);
});

test('a blend shape moves what is drawn, picked and shared, and not what is exported', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', shapedLimbGlb());
  const exported = async () => {
    await app.click('Export');
    const button = page.getByRole('dialog').getByRole('button', { name: 'Export' });
    return Buffer.from((await app.download(() => button.click())).bytes);
  };
  const plain = await exported();
  await app.click('B');
  await app.command('front view');
  const at = await app.projector();
  expect(isBackground(await app.colorAt(at([0.5, 1.5, 0.2])))).toBe(true);

  await app.command('blend shapes');
  await page.keyboard.type('smi');
  await expect(page.locator('.shape')).toHaveCount(1);
  const { x, y, width } = await page.getByRole('slider', { name: 'smile' }).boundingBox();
  await app.drag([x + 6, y + 10], [x + width + 10, y + 10]);
  await expect(page.getByLabel('Value of smile')).toHaveValue('1');
  expect(isBackground(await app.colorAt(at([0, 1.5, 0.2])))).toBe(true);

  // The GPU picks the vertex, and the CPU places its ring's white dot.
  await page.mouse.click(...at([0.5, 1.5, 0.2]));
  await expect
    .poll(async () => Math.min(...(await app.colorAt(at([0.5, 1.5, 0.2]).map(Math.floor)))))
    .toBeGreaterThan(200);
  await expect(app.button('Undo')).toBeDisabled();
  expect(plain.equals(await exported())).toBe(true);

  const shared = await app.share(test.info().outputPath('shaped.html'));
  await page.goto(app.url);
  await app.opened('limb.glb');
  await expect(page.getByLabel('Blend shapes', { exact: true })).toContainText('1 set');
  await app.command('reset all blend');
  expect(isBackground(await app.colorAt(at([0.5, 0.5, 0.2])))).toBe(true);

  const own = await page.locator('.viewport').boundingBox();
  await page.goto(shared);
  const { width: sharedWidth, height } = await page.locator('.viewport').boundingBox();
  const isEmptyAt = async (point) => {
    const [left, top] = at(point);
    const scale = height / own.height;
    const pixel = [sharedWidth / 2 + scale * (left - own.x - own.width / 2), scale * (top - own.y)];
    return isBackground(await app.colorAt(pixel));
  };
  await expect.poll(() => isEmptyAt([0.5, 1.5, 0.2])).toBe(false);
  expect(await isEmptyAt([0, 1.5, 0.2])).toBe(true);
});
