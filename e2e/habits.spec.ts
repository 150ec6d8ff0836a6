// The command search, the lists, and what the page remembers.
import { limbGlb } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';

test('the command search runs commands, selects bones, presses buttons, and says what is missing', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb());
  await app.command('add ik chain');
  await expect(page.getByRole('alert')).toHaveText('Select a bone first.');
  await app.command('hand');
  await app.command('IK chain');
  await app.did('Add IK chain');
  await app.command('delete from the rig');
  await app.did('Delete constraint');
  await app.command('glb engine');
  await expect(page.getByRole('dialog', { name: 'Export' })).toBeVisible();
});

test('panels resize, the bones filter, and another tab starts with the same habits', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb());
  await app.click('Filter the list', 'Only bones that affect the selection');
  await expect(page.getByRole('treeitem')).toHaveCount(0);
  await page.mouse.click(...(await app.projector())([0, 0.2, 0.1], 1));
  await expect(page.getByRole('treeitem')).toHaveText(['upper']);

  await app.drag([211, 400], [331, 400]);
  await app.click('C');
  await app.command('auto-normalize');
  await app.startWith('other.glb', limbGlb());
  expect((await page.getByRole('navigation').boundingBox()).width).toBe(332);
  await expect(page.locator('.pane')).toHaveCount(1);
  await app.click('Paint');
  await expect(app.field('Auto-normalize')).toBeChecked();
});
