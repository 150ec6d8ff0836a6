import { writeFileSync } from 'node:fs';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { formatLength } from '../src/model/words.ts';
import { fileRulesFor } from '../src/weights/engine-weights.ts';
import { engineSkinning } from '../src/weights/pane.ts';
import { skinPane } from '../src/weights/skin.ts';
import { elbowWeights, limbGlb, open, primitiveOf, tube } from '../tests/support/gltf.ts';
import { furthest, posed } from '../tests/support/measure.ts';
import { smearedGlb } from '../tests/support/smeared.ts';
import { expect, test } from './support/fixtures.ts';

const SHAPE = { rings: 6, sides: 8 };

test('another file takes the pose, is measured where it matches, and goes into a shared page', async ({
  app,
  page,
}) => {
  const weights = ([x, y]) => elbowWeights([x, y - 0.15]);
  const change = (json, store) => {
    json.meshes[0].primitives.reverse().push(primitiveOf(store, tube({ x: 1, rings: 2, sides: 4 }), weights));
    delete json.animations;
  };
  const delivery = test.info().outputPath('delivery.glb');
  writeFileSync(delivery, limbGlb({ ...SHAPE, weights, change }));
  const [before, after] = await Promise.all(
    [{}, { weights }].map((more) => open(limbGlb({ ...SHAPE, ...more }))),
  );
  const largest = formatLength(furthest(posed(before), posed(after)));

  await app.startWith('limb.glb', limbGlb(SHAPE));
  await app.scrub(1);
  const chooser = page.waitForEvent('filechooser');
  await app.command('compare with another file');
  await (await chooser).setFiles(delivery);
  await expect(page.locator('.pane h2')).toContainText(['delivery.glb', 'Now']);
  await expect(page.locator('.pane').first()).toContainText('Only in delivery.glb: 10 vertices.');
  await app.click('Distance');
  await expect(page.locator('.pane .gap')).toContainText(`Up to ${largest} from delivery.glb`);
  await page
    .getByRole('group', { name: 'Distance from' })
    .getByRole('button', { name: 'B', exact: true })
    .click();
  await expect(page.locator('.pane .gap')).toContainText(`Up to ${largest} from Now`);

  await page.keyboard.press('Q');
  await app.set('Look in', 'Clips');
  await app.set('Also compare', 'delivery.glb, B and Now, B');
  await app.click('Find the worst poses');
  await expect(page.locator('.places li').first()).toContainText(`${largest} apart`);

  const shared = await app.share(test.info().outputPath('review.html'));
  await app.open('smeared.glb', smearedGlb());
  await expect(page.locator('.pane h2')).toContainText(['As opened', 'Now']);

  await page.goto(shared);
  await expect(page.locator('.titles .line').first()).toContainText(`Up to ${largest} from Now`);
});

test('an engine is given the file as it came, or an export that suits it', async ({ app, page }) => {
  const bytes = smearedGlb({ order: (a, b) => a[0] - b[0] });
  const doc = await open(bytes);
  const distanceOf = (rules) => {
    const pane = { ...engineSkinning({ ...rules, state: 'b' }), doc };
    return formatLength(furthest(skinPane(pane, poseAt(doc, { source: 0, time: 1 })).positions, posed(doc)));
  };
  await app.startWith('smeared.glb', bytes);
  await app.scrub(1);
  await page.keyboard.press('B');
  await page.locator('.pane h2 button').click();
  await app.click('three.js');
  await expect(page.locator('.pane .gap')).toContainText(`Up to ${distanceOf({ maxInfluences: 4 })}`);
  await app.click('The file as it came');
  await expect(page.locator('.pane h2')).toContainText('three.js, the file as it came');
  await expect(page.locator('.pane .gap')).toContainText(`Up to ${distanceOf(fileRulesFor('three'))}`);
  await app.click('Unreal');
  await expect(page.getByText('Assumed: the platform')).toBeVisible();
  await expect(page.locator('.pane .gap')).toContainText(`Up to ${distanceOf(fileRulesFor('unreal'))}`);
});
