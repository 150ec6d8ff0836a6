import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { limbGlb } from '../tests/support/gltf.ts';
import { CORPUS, FBX_CORPUS, hasShared } from '../tests/support/shared.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

test('the built-in character walks in three panes that differ, and a still page draws nothing', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    // Pixels are compared just after a scrub, and sharpening would be one more frame.
    localStorage.setItem('sinew-lowers-resolution', 'false');
    const submit = Reflect.get(GPUQueue.prototype, 'submit');
    window.submits = 0;
    GPUQueue.prototype.submit = function (buffers) {
      window.submits++;
      return submit.call(this, buffers);
    };
  });
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.goto(app.url);
  await expect(app.button('Pause')).toBeVisible();
  await app.opened('Rusty.glb');
  const start = await app.pane(1);
  await app.scrub(0.25);
  const [a, b, c] = [await app.pane(0), await app.pane(1), await app.pane(2)];
  expect(difference(start, b)).toBeGreaterThan(0.05);
  expect(Math.min(difference(a, b), difference(b, c))).toBeGreaterThan(0.01);

  const submits = await page.evaluate(() => window.submits);
  await page.waitForTimeout(500);
  expect(await page.evaluate(() => window.submits)).toBe(submits);

  await app.click('Frame time');
  await expect(page.getByRole('group', { name: 'Frame time' })).toHaveText(
    /^Frame [\d.]+ mssolve [\d.]+skin [\d.]+draw [\d.]+$/,
  );
});

test('the probe writes out a lone 10%, and a typed value changes it', async ({ app, page }) => {
  await app.startWith('limb.glb', limbGlb({ weights: () => [[1, 0.1]] }));
  await page.mouse.click(...(await app.projector())([0, 0.5, 0.2], 1));
  await expect(page.getByLabel('State B')).toContainText('0.1 / 0.1 = 100%');
  await expect(page.getByLabel('State C')).toContainText('90% stays at rest');
  await expect(page.getByRole('treeitem', { selected: true })).toHaveText('lower');
  await page.getByLabel('Map value of lower').fill('0.8');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('State C')).toContainText('0.8 = 80%');
});

test('each view shows its own quantity, with a legend', async ({ app, page }) => {
  await app.startWith(
    'limb.glb',
    limbGlb({
      weights: ([, y]) =>
        y < 1
          ? [
              [0, 1],
              [1, -0.5],
            ]
          : [[1, 0.1]],
    }),
  );
  await app.selectBone('lower');
  const at = await app.projector();
  const hue = async (y, pane) => {
    const [r, g, b] = await app.colorAt(at([0.16, y, 0.12], pane));
    return Math.max(r, g, b) - Math.min(r, g, b) < 25
      ? 'grey'
      : b > r
        ? g > r
          ? 'blue'
          : 'violet'
        : g > 0.75 * r
          ? 'yellow'
          : 'red';
  };
  const expectHues = async (view, legend, hues) => {
    await app.click(view);
    await expect(page.getByLabel('Legend')).toContainText(legend);
    expect([await hue(0.5, 1), await hue(0.5, 2), await hue(1.5, 1), await hue(1.5, 2)], view).toEqual(hues);
  };
  await expectHues('Map', 'Map lower', ['blue', 'blue', 'violet', 'violet']);
  await expectHues('Weight', 'Weight of lower', ['grey', 'blue', 'yellow', 'violet']);
  await expectHues('Total', 'Total weight', ['grey', 'blue', 'grey', 'blue']);
  await expectHues('Distance', 'Millimetres from', ['grey', 'grey', 'grey', 'grey']);
  await app.scrub(0.02);
  expect([await hue(1.5, 1), await hue(1.5, 2)]).toEqual(['grey', expect.stringMatching(/red|yellow/)]);

  for (const name of ['All bones', 'Wireframe', 'Skeleton']) {
    const before = await app.pane(1);
    await app.click(name);
    expect(difference(before, await app.pane(1)), name).toBeGreaterThan(0.002);
  }
});

test('dragging a setting updates the panes before release, and undoes as one step', async ({ app, page }) => {
  await app.start();
  await app.scrub(0.25);
  const before = await app.pane(0);
  const { x, y, width } = await page.locator('.lil-slider').first().boundingBox();
  await app.drag([x + 5, y + 8], [x + width, y + 8], { release: false });
  expect(difference(before, await app.pane(0))).toBeGreaterThan(0.003);
  await page.mouse.up();
  await page.keyboard.press('Control+z');
  await expect(app.field('Falloff')).toHaveValue('5');
  await expect(app.button('Undo')).toBeDisabled();
});

test('panes, search and the camera answer to pointer, keys and touch', async ({ app, page }) => {
  await app.startWith('limb.glb', limbGlb());
  await expect(page.locator('.pane').last()).toContainText('Same as B');
  await page.keyboard.press('a');
  await page.keyboard.press('c');
  await expect(page.locator('.pane b')).toHaveText(['A', 'C']);
  await page.getByRole('searchbox').fill('LOW');
  await expect(page.getByRole('treeitem')).toHaveText(['lower']);

  const cdp = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    cdp.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 300, id })) });
  const moves = {
    yaw: () => app.drag([300, 150], [380, 150]),
    target: () => app.drag([300, 150], [330, 170], { button: 'middle' }),
    distance: () => page.mouse.wheel(0, -300),
    pitch: () => page.mouse.wheel(1, 30),
  };
  const orbit = async (key) => String((await app.stored('works'))[0].place.orbit?.[key]);
  const pinch = async () => {
    await touch('touchStart', 400, 450);
    await touch('touchMove', 350, 500);
    await touch('touchEnd');
  };
  await app.drag([300, 150], [320, 150]);
  await app.projector();
  for (const [key, move] of [...Object.entries(moves), ['distance', pinch]]) {
    const before = await orbit(key);
    await move();
    await expect.poll(() => orbit(key), key).not.toBe(before);
  }
});

test('pressing an axis looks along it, and pressing it again from the other side', async ({ app }) => {
  await app.startWith('limb.glb', limbGlb());
  for (const sign of [1, -1]) {
    await app.click('X');
    const at = await app.projector();
    const [origin, alongY, alongZ] = [
      [0, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((point) => at(point));
    expect([alongY[0], alongZ[1]]).toEqual([expect.closeTo(origin[0], 3), expect.closeTo(origin[1], 3)]);
    expect(Math.sign(origin[0] - alongZ[0])).toBe(sign);
  }
});

test('a drop opens a glTF with its side file, names stay text, and a bad file changes nothing', async ({
  app,
  page,
}) => {
  await app.start();
  const { json, bin } = splitGlb(
    limbGlb({ change: ({ nodes }) => (nodes[2].name = '<img src=x onerror=alert(1)>') }),
  );
  const files = {
    'data.bin': [...bin],
    'limb.gltf': [
      ...Buffer.from(JSON.stringify({ ...json, buffers: [{ uri: 'data.bin', byteLength: bin.length }] })),
    ],
  };
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of Object.entries(contents))
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, files);
  await page.dispatchEvent('.stage', 'drop', { dataTransfer });
  await app.opened('limb.gltf');
  await app.selectBone('<img src=x onerror=alert(1)>');
  await expect(page.locator('img[src=x]')).toHaveCount(0);

  await app.choose({ name: 'broken.glb', bytes: limbGlb().subarray(0, 4000) });
  await expect(page.getByRole('alert')).toContainText('Cannot open broken.glb: it is cut short');
  await expect(page.locator('.status b')).toHaveText('limb.gltf');
});

test('without WebGPU the page says so, and how to get it', async ({ app, page }) => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.goto(app.url);
  await expect(page.getByRole('main')).toContainText(/Sinew needs WebGPU.*does not offer.*Chrome/);
});

if (hasShared) {
  test('every model in the corpus opens and is drawn without a WebGPU error', async ({ app, page }) => {
    await app.start();
    await app.click('B', 'All bones');
    for (const path of [...CORPUS, ...FBX_CORPUS]) {
      const sides = path.endsWith('.gltf')
        ? readdirSync(dirname(path)).filter((name) => readFileSync(path, 'utf8').includes(name))
        : [];
      await app.choose(path, ...sides.map((name) => join(dirname(path), name)));
      // One that has clips for the bones of the last may be meant as its clip library.
      const instead = app.button('Open it');
      await instead.or(page.getByTitle(basename(path), { exact: true })).waitFor({ timeout: 60_000 });
      if (await instead.count()) await instead.click();
      await app.opened(basename(path));
      await expect(page.getByRole('alert'), path).toHaveCount(0);
    }
  });
}
