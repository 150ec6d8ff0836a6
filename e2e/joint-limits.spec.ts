import { limbGlb } from '../tests/support/gltf.ts';
import { bendsOf } from '../tests/support/limited-chains.ts';
import { heads } from '../tests/support/posing.ts';
import { expect, test } from './support/fixtures.ts';

/** The limb runs from the origin through (0, 1, 0) to (−1, 1, 0). */
const BENT = { source: 0, time: 1 };
/** A point on the elbow's fan. */
const onFan = (degrees) => [
  -0.45 * Math.sin((degrees * Math.PI) / 180),
  1 + 0.45 * Math.cos((degrees * Math.PI) / 180),
  0,
];

test('a limit is typed, dragged on the stage and undone, and then stops the elbow', async ({ app, page }) => {
  await app.startWith('limb.glb', limbGlb({}));
  await app.click('B', 'Pose');
  await app.scrub(1);
  await page.keyboard.press('-');
  const at = await app.projector();
  await app.selectBone('hand');
  await app.click('IK chain');
  await app.set('Limit bend', true);
  await app.set('Most bend (°)', 150);
  await app.drag(at(onFan(150)), at(onFan(120)));
  await app.did('Move hand IK: most bend of lower');
  await expect(app.field('Most bend (°)')).toHaveValue(/^(119|120|121)$/);
  await app.click('Undo');
  await expect(app.field('Most bend (°)')).toHaveValue('150');

  await app.set('Most bend (°)', 100);
  await app.drag(at([-1, 1, 0]), at([-0.4, 0.4, 0]));
  await expect(page.getByText('Bend 100°, at its limit.')).toBeVisible();
  await expect(page.getByText(/^Out of reach by/)).toBeVisible();
  const saved = await app.saved();
  expect(saved.rig.constraints[0].limits).toEqual({ lower: { bend: [0, 100] } });
  expect(bendsOf(heads(saved, ['upper', 'lower', 'hand'], BENT))[0]).toBeCloseTo(100, 5);
});
