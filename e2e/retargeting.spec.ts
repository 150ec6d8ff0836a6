import { playerOf } from '../src/merge/clips/performer.ts';
import { anyAxes, jointsOf, skeletonGlb, walkBvh } from '../tests/support/people.ts';
import { misfit, motionOf } from '../tests/support/retargeting.ts';
import { open } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';

const SHORT = skeletonGlb(jointsOf({ thigh: 0.25, shin: 0.25, drop: 0.7 }), { axes: anyAxes(1) });
const WALK = { name: 'walk.bvh', bytes: new TextEncoder().encode(walkBvh()) };

const turnsHead = ({ model, clips }) => {
  const rotationAt = (time) => [
    ...playerOf(model)(clips[0], time).rotations[model.skeleton.names.indexOf('Head')],
  ];
  return rotationAt(0.25).some((part, i) => Math.abs(part - rotationAt(0.75)[i]) > 0.01);
};

test('a BVH walk is retargeted, its mapping is corrected in one step, and it survives a reload and sharing', async ({
  app,
  page,
}) => {
  await app.startWith('short.glb', SHORT);
  await app.choose(WALK);
  await expect(
    page.getByText('Added 1 clip from walk.bvh, retargeted from one humanoid to another.'),
  ).toBeVisible();
  await app.click('Show the mapping');
  await expect(page.getByLabel('LeftForeArm follows')).toHaveText('NoneLeftForeArm');
  await page.getByLabel('Head follows').selectOption({ label: 'None' });
  await app.click('Replace 1 clip');
  await app.did('Correct the mapping');
  const corrected = await app.saved();
  expect([corrected.clips.map(({ name }) => name), turnsHead(corrected)]).toEqual([['walk'], false]);

  await app.click('Undo');
  await app.set('Falloff', 9);
  await expect(page.locator('.status')).toContainText('Autosaved');
  await page.reload();
  await app.opened('short.glb');
  const [doc, walk] = [await app.saved(), await open(WALK.bytes)];
  const { angle, slide } = misfit(motionOf(walk, walk.clips[0]), motionOf(doc, doc.clips[0]), 1.2);
  expect([turnsHead(doc), angle < 10, slide < 0.01]).toEqual([true, true, true]);

  await page.goto(await app.share(test.info().outputPath('shared.html')));
  await expect(page.getByLabel('Clip', { exact: true })).toContainText('walk');
});

test('a match that fails adds nothing until it is mended', async ({ app, page }) => {
  const tail = ['Base', 'Middle', 'Tip'].map((name, i, names) => [name, names[i - 1] ?? null, [0, 0.4, 0]]);
  await app.startWith('tail.glb', skeletonGlb(tail));
  await app.choose(WALK);
  await expect(page.getByRole('dialog')).toContainText('No bone of walk.bvh matches one of tail.glb');
  await expect(app.button('Add 1 clip')).toBeDisabled();
  await page.getByLabel('Middle follows').focus();
  await page.getByLabel('Middle follows').selectOption({ label: 'Spine1' });
  await app.click('Add 1 clip');
  await expect(page.getByText('Added 1 clip from walk.bvh, retargeted by bone name.')).toBeVisible();
  expect((await app.saved()).clips).toHaveLength(1);
});
