import { limbGlb } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';

test('a shared page has the panes, view, figures and bookmarks of the artist, also on a phone', async ({
  app,
  page,
}) => {
  const { keyboard } = page;
  await app.startWith('limb.glb', limbGlb({ rings: 6, sides: 8 }));
  await app.selectBone('upper');
  await app.command('flood weights');
  await app.did('Flood');
  await keyboard.press('Shift+D');
  await app.click('Distance');
  const figures = async (locator) => {
    await expect(locator).toContainText('Up to');
    return (await locator.textContent()).trim();
  };
  await app.scrub(1);
  const inClip = await figures(page.locator('.pane .gap'));
  await keyboard.press('Shift+B');
  await app.chooseClip('Range of motion');
  await app.scrub(0.36);
  const inSweep = await figures(page.locator('.pane .gap'));
  await app.click('Share');
  await page.getByLabel('Caption of bookmark 1').fill('<b>Elbow</b>');
  await keyboard.press('Enter');
  await app.click('Close');

  await page.goto(await app.share(test.info().outputPath('review.html')));
  const lines = page.locator('.titles .line');
  await expect(page.locator('.titles h2')).toContainText(['As opened', 'Now']);
  await expect(lines).toHaveText(['The reference', inSweep]);
  await expect(page.getByLabel('Legend')).toContainText('Millimetres from As opened, B');
  await expect(page.getByLabel('Clip')).toHaveValue('sweep');
  await app.click('<b>Elbow</b>');
  await expect(lines).toHaveText(['The reference', inClip]);

  await page.setViewportSize({ width: 390, height: 780 });
  await page.reload();
  await expect(page.locator('.titles h2')).toHaveText([/Now/]);
  await app.click('Joints', 'lower');
  // The table was measured on the CPU, and the title on the GPU.
  const distance = await page.getByRole('row', { name: 'lower' }).getByRole('cell').first().textContent();
  await expect(lines).toContainText([`Up to ${distance}`]);
  await app.click('As opened, B');
  await expect(page.locator('.titles h2')).toHaveText([/As opened/]);
});
