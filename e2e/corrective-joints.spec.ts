import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { armsGlb } from '../tests/support/arms.ts';
import { open } from '../tests/support/gltf.ts';
import { gap, posed } from '../tests/support/measure.ts';
import { expect, test } from './support/fixtures.ts';
import { difference } from './support/playground.ts';
import { SINEW } from './support/server.ts';

test('one click previews twist joints, and Apply makes them one step that saves', async ({ app, page }) => {
  await app.startWith('arms.glb', armsGlb());
  await app.click('B');
  await app.scrub(0.99);
  const pinched = await app.pane(0);
  const bar = page.getByRole('group', { name: 'Preview' });
  await app.click('Repair', 'Joints', 'Knees');
  await expect(bar).toContainText('No knee was recognized');
  await expect(app.button('Apply')).toBeDisabled();

  await app.click('Knees', 'Forearms');
  await expect(bar).toContainText(/Added 6 joints.*88% in a twist of 170° \(was 8%\)/);
  await expect(app.button('Undo')).toBeDisabled();
  await app.click('Apply');
  await app.did('Joint correction');
  await expect(page.getByRole('row', { name: 'right forearm' })).toContainText('88%');
  expect(difference(await app.pane(0), pinched)).toBeGreaterThan(0);
  expect((await app.saved()).rig.constraints.map(({ name }) => name)).toEqual([
    'forearm.L twist',
    'forearm.R twist',
  ]);

  await app.click('Undo');
  await expect(page.getByRole('treeitem', { name: 'forearm.L twist 1' })).toHaveCount(0);
  await expect(page.getByRole('row', { name: 'right forearm' })).toHaveCount(0);
});

test('sinew joints writes a project that drives them, or an export that deforms the same', async () => {
  const path = (name) => test.info().outputPath(name);
  const joints = (file, out, ...flags) =>
    spawnSync(process.execPath, [SINEW, 'joints', path(file), '--out', path(out), ...flags], {
      encoding: 'utf8',
    });
  writeFileSync(path('arms.glb'), armsGlb());
  const written = [];
  for (const out of ['game.glb', 'work.sinew.glb']) {
    const run = joints('arms.glb', out, '--twist', 'forearm.L', '--one-side');
    expect(run).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('Added 3 joints') });
    written.push(await open(readFileSync(path(out))));
  }
  expect(written.map(({ rig }) => rig.constraints.length)).toEqual([0, 1]);
  expect(gap(posed(written[0]), posed(written[1]))).toBeLessThan(1e-5);

  const again = joints('game.glb', 'twice.glb', '--twist', 'forearm.L', '--one-side');
  expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining('already has twist bones') });
  expect(existsSync(path('twice.glb'))).toBe(false);
});
