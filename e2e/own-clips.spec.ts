import { clipsOf } from '../src/model/clips.ts';
import { gap } from '../tests/support/measure.ts';
import { matrices } from '../tests/support/posing.ts';
import { expect, test } from './support/fixtures.ts';

const shownClip = (page) => page.getByLabel('Clip', { exact: true }).locator('option:checked');

test('a clip is made, named, given a pasted pose, trimmed, kept and shared', async ({ app, page }, info) => {
  await app.start();
  await app.scrub(0);
  await app.command('Copy pose');
  await app.click('Clip and pose', 'New clip');
  await app.command('Rename clip');
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('Wave\n');
  await expect(shownClip(page)).toHaveText('Wave');
  await page.keyboard.press('Control+V');
  await app.scrub(0.5);
  await page.keyboard.press('Control+Shift+V');
  await app.click('Clip and pose', 'Trim after the playhead');

  const doc = await app.saved();
  expect(clipsOf(doc).at(-1)).toMatchObject({ name: 'Wave', start: 0, end: 1 });
  const [walking, pasted, mirrored] = [
    [0, 0],
    [2, 0],
    [2, 1],
  ].map(([source, time]) => matrices(doc, { source, time }));
  expect(gap(pasted, walking)).toBeLessThan(1e-4);
  expect(gap(mirrored, walking)).toBeGreaterThan(0.1);

  const address = await app.share(info.outputPath('shared.html'));
  await app.command('Delete clip');
  await expect(page.getByRole('option', { name: 'Wave' })).toHaveCount(0);
  await page.keyboard.press('Control+Z');
  await app.chooseClip('Wave');
  await page.goto(address);
  await expect(shownClip(page)).toHaveText('Wave');
});

test('an edited example keeps its card and its clip through a reload', async ({ app, page }) => {
  await page.goto(`${app.url}?example=pole-flip`);
  const card = page.locator('section.example');
  await card.waitFor();
  await app.command('Duplicate clip');
  const name = await shownClip(page).textContent();
  await app.projector();
  await page.reload();
  await expect(shownClip(page)).toHaveText(name);
  await expect(card).toBeVisible();
});
