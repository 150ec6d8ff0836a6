import { limbGlb } from '../tests/support/gltf.ts';
import { gap, posed } from '../tests/support/measure.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';

test('a snapshot outlives undo and the tab, shows in a pane and in a flip, and can be painted back', async ({
  app,
  page,
}) => {
  const { keyboard } = page;
  await app.startWith('limb.glb', limbGlb({ rings: 6, sides: 8 }));
  await app.scrub(1);
  await app.selectBone('upper');
  await app.command('flood weights');
  await app.did('Flood');
  await keyboard.press('Shift+S');
  await keyboard.press('Control+Z');
  await app.command('compare with the latest snapshot');
  await page.locator('.pane h2 button').first().click();
  await app.click('Rename Snapshot 1');
  await keyboard.type('Stiff');
  await keyboard.press('Enter');
  await keyboard.press('Escape');
  await expect
    .poll(async () => JSON.stringify(await app.stored('works')))
    .toMatch(/"version":"snapshot .*Stiff/);

  await page.reload();
  await app.opened('limb.glb');
  await expect(page.locator('.pane h2')).toContainText(['Stiff', 'Now']);
  const now = await app.pane(1);
  await keyboard.down('\\');
  await expect(page.locator('.pane h2')).toContainText(['Stiff', 'Stiff']);
  await expect.poll(async () => difference(now, await app.pane(1))).toBeGreaterThan(0.005);
  await keyboard.up('\\');

  await keyboard.press('9');
  const project = await app.projector();
  await app.drag(project([-0.5, 1, 0.2], 0), project([-0.8, 1, 0.2], 0));
  await expect(page.getByText('only to look at')).toBeVisible();
  await app.drag(project([-0.5, 1, 0.2], 1), project([-0.8, 1, 0.2], 1));
  await app.did('Restore from Stiff');
  await app.command('restore weights');
  await app.did('Restore');
  const saved = await app.saved();
  expect(gap(posed(saved), posed({ ...saved, ...saved.snapshots[0].version }))).toBe(0);
});
