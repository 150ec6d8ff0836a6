import { unposed } from '../src/evaluate/evaluate.ts';
import { gap } from '../tests/support/measure.ts';
import { heads, matrices } from '../tests/support/posing.ts';
import { expect, test } from './support/fixtures.ts';

const START = { source: 0, time: 0 };
const OTHERS = [1, 'default'].map((source) => ({ source, time: 0.3 }));
const moved = (a, b, moments) => Math.max(...moments.map((at) => gap(matrices(a, at), matrices(b, at))));

/** Rusty at the start of its walk, with its right hand dragged up. */
async function raiseHand(app) {
  await app.start();
  await app.click('B', 'Pose');
  const [at, opened] = [await app.projector(), await app.saved()];
  const [x, y] = at(heads(opened, ['hand.R'], START)[0]);
  await app.drag([x, y], [x, y - 60], { steps: 2 });
  await app.did('Move Right arm: goal');
  return opened;
}

test('a change keeps to its clip and to its key, waits for K without auto-key, and can go to all clips', async ({
  app,
  page,
}) => {
  const scope = page.locator('.pose-bar .scope');
  const opened = await raiseHand(app);
  const raised = await app.saved();
  expect([moved(opened, raised, [START]) > 0.05, moved(opened, raised, OTHERS)]).toEqual([true, 0]);

  await app.scrub(0.5);
  await app.selectBone('spine');
  await expect(scope).toHaveText('Sets a key');
  await page.keyboard.press('Alt+k');
  await app.set('Rotate X', 30);
  await expect(scope).toHaveText('Not keyed: press K');
  await page.keyboard.press('ArrowRight');
  await app.did('Drop unkeyed change');
  await expect(app.field('Rotate X')).toHaveValue('0');
  await page.keyboard.press('Control+z');
  await expect(app.field('Rotate X')).toHaveValue('30');
  await page.getByRole('treeitem', { name: 'head', exact: true }).click({ modifiers: ['Control'] });
  await page.keyboard.press('k');
  const bent = await app.saved();
  const turned = bent.rig.keys.filter(({ field }) => field === 'rotation').map(({ name }) => name);
  expect(turned).toEqual(['spine', 'head']);
  expect(moved(raised, bent, [START, ...OTHERS])).toBeLessThan(1e-9);
  expect(moved(raised, bent, [{ source: 0, time: 0.6 }])).toBeGreaterThan(0.1);

  await app.click('All clips');
  await app.selectBone('neck');
  await expect(scope).toHaveText('All clips');
  await app.set('Rotate Y', 20);
  expect((await app.saved()).rig.pose.get('neck')).toEqual({ rotation: [0, 20, 0] });
});

test('set-up changes move nothing, and the page says when one adds keys or does move', async ({
  app,
  page,
}) => {
  await raiseHand(app);
  const raised = await app.saved();
  const everywhere = [START, { source: 0, time: 0.71 }, ...OTHERS];
  await app.set('Mode', 'Up vector');
  await app.set('Follows', 'Nothing (world)');
  await expect(page.getByText(/To keep the motion as it was, that added \d+ keys in "Walk"/)).toBeVisible();
  await app.click('Remove up vector');
  await app.command('Full body');
  await expect(app.field('Pin left ankle')).not.toBeChecked();
  await expect(page.getByText('Following the clip: left ankle, right ankle.')).toBeVisible();
  await app.set('Position Y', 1);
  await page.keyboard.press('Delete');
  await app.did('Reset Right wrist');
  await app.click('Right arm', 'Delete from the rig');
  const dissolved = await app.saved();
  expect(dissolved.rig.constraints.map(({ name }) => name)).toEqual([
    'Full body',
    'Left arm',
    'Left leg',
    'Right leg',
    'Tail',
  ]);
  expect(moved(raised, dissolved, everywhere)).toBeLessThan(2e-3);

  await app.click('Undo', 'Right arm', 'Discard');
  await expect(page.getByText('That changed the pose in "Walk".')).toBeVisible();
  const hand = (doc) => heads(doc, ['hand.R'], START)[0];
  expect(gap(hand(await app.saved()), hand(unposed(raised)))).toBeLessThan(1e-6);
});
