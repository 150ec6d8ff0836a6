import { garmentsOf } from '../src/model/mesh/garments.ts';
import { valueAt } from '../src/model/weight-map.ts';
import { verticesOfMesh } from '../tests/support/dressed.ts';
import { sleeveGlb } from '../tests/support/garment.ts';
import { limbGlb } from '../tests/support/gltf.ts';
import { expect, test } from './support/fixtures.ts';

const isBlue = ([red, , blue]) => blue > red + 60;

/** The pixels of the first pane that show the sleeve. */
async function sleevePixels(app) {
  const pixels = await app.pane(0);
  return pixels.filter((_, i) => i % 4 === 0 && isBlue(pixels.subarray(i, i + 3))).length;
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.dispatchEvent('.stage', 'drop', { dataTransfer });
}

test('a dropped garment is rescaled when asked, previewed, added, recovered and removed', async ({
  app,
  page,
}) => {
  await app.startWith('limb.glb', limbGlb());
  const bare = await sleevePixels(app);
  await drop(page, 'sleeve.glb', sleeveGlb({ node: { scale: [100, 100, 100] } }));
  await app.click('Add it as a garment');
  await expect(page.getByRole('group', { name: 'Preview' })).toContainText('other units');
  await expect(app.button('Apply')).toBeDisabled();

  await app.click('Scale it by 0.01');
  await expect.poll(() => sleevePixels(app), { timeout: 30_000 }).toBeGreaterThan(bare + 1000);
  await expect(app.button('Undo')).toBeDisabled();
  await page.locator('.viewport').click();
  await expect(page.getByText('Apply or cancel it first')).toBeVisible();
  await app.click('Apply');
  await app.did('Add sleeve.glb');

  await expect.poll(async () => (await app.stored('works')).some(({ edited }) => edited)).toBe(true);
  await page.reload();
  await app.opened('limb.glb');
  const saved = await app.saved();
  expect([...garmentsOf(saved.model)]).toEqual([['sleeve', 'sleeve.glb']]);
  expect(valueAt(saved.maps.get('lower'), verticesOfMesh(saved, 'sleeve').at(-1))).toBe(1);

  await app.command('Remove a garment');
  await app.did('Remove sleeve');
  await expect.poll(() => sleevePixels(app)).toBeLessThan(bare + 200);
});
