// The test poses and their thumbnails, and the sweep.
import { AxeBuilder } from '@axe-core/playwright';
import { limbGlb } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

/** How many thumbnails have been drawn, and differ from each other. */
const distinctThumbnails = (row) =>
  row.locator('canvas').evaluateAll((canvases) => {
    const isDrawn = (canvas) =>
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    return new Set(canvases.filter(isDrawn).map((canvas) => canvas.toDataURL())).size;
  });

test('a test pose is chosen by pointer or keys, and outlasts a reload and sharing', async ({ app, page }) => {
  await app.start();
  await app.chooseClip('Test poses');
  const row = page.getByRole('toolbar', { name: 'Test poses' });
  const chosen = row.getByRole('button', { pressed: true });
  await expect.poll(() => distinctThumbnails(row)).toBe(8);
  for (const button of await row.getByRole('button').all()) await expect(button).toBeInViewport({ ratio: 1 });
  expect((await new AxeBuilder({ page }).include('.timeline').analyze()).violations).toEqual([]);

  const standing = await app.pane(0);
  await app.click('Deep squat');
  await expect(page.locator('.clock b')).toHaveText('1.00');
  expect(difference(standing, await app.pane(0))).toBeGreaterThan(0);

  await page.getByLabel('Clip', { exact: true }).focus();
  await page.keyboard.press('Shift+Tab');
  for (const [key, name] of Object.entries({
    End: 'Head turned',
    ArrowRight: 'Deep squat',
    ArrowLeft: 'Head turned',
  })) {
    await page.keyboard.press(key);
    await expect(chosen).toHaveText(name);
    await expect(chosen).toBeFocused();
  }
  await expect(page.locator('.clock b')).toHaveText('15.00');

  await expect.poll(async () => JSON.stringify(await app.stored('works'))).toContain('"time":15,');
  await page.reload();
  await expect(chosen).toHaveText('Head turned');
  await page.goto(await app.share(test.info().outputPath('posed.html')));
  await expect(page.getByLabel('Clip')).toHaveValue('test');
  await expect(page.locator('.swept')).toHaveText('Head turned');
});

test('the sweep is short, and repeats the selected joint', async ({ app, page }) => {
  await app.start();
  await app.chooseClip('Range of motion');
  await expect(page.locator('.clock')).toHaveText(/\/ [1-5]\d\.00 s/);
  await app.selectBone('forearm.L');
  await app.click('Play');
  await expect(page.locator('.sweep')).toHaveText(/^forearm\.L (bent|twisted)/);
  await app.click('Pause');
  await app.scrub(1 / 12);
  await expect(page.locator('.sweep')).toHaveText(/^forearm\.L bent 1[34]\d°/);
  await expect(page.locator('.clock')).toHaveText(/^0\.2\d \/ 3\.00 s/);
  await expect(page.getByLabel('Clip', { exact: true })).toHaveValue('sweep');
});

test('a character that is no humanoid is told why it has no test poses', async ({ app, page }) => {
  await app.startWith('limb.glb', limbGlb());
  await expect(page.getByRole('option', { name: 'Test poses' })).toBeDisabled();
  await app.command('Test poses');
  await expect(page.getByText('The test poses need a humanoid. No pair of arms')).toBeVisible();
});
