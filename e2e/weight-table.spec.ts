// The weight table, and the edits of chosen vertices.
import { AxeBuilder } from '@axe-core/playwright';
import { limbGlb } from '../tests/support/gltf.ts';
import { values } from '../tests/support/scenes.ts';
import { expect, test } from './support/fixtures.ts';

/** Rows count from the first under the heads, and columns from the total. */
const cellAt = (page, row, column) =>
  page.locator(`[aria-rowindex="${row + 2}"] [aria-colindex="${column + 2}"]`);
const rowAt = (page, row) => page.locator(`[aria-rowindex="${row + 2}"] [role=gridcell]`);

async function middleOf(cell) {
  const { x, y, width, height } = await cell.boundingBox();
  return [x + width / 2, y + height / 2];
}

test('cells are chosen, typed, slid, sorted and locked', async ({ app, page }) => {
  const { keyboard } = page;
  await app.startWith('limb.glb', limbGlb());
  await app.click('C');
  await app.selectBone('upper');
  await app.command('select by bone');
  await keyboard.press('y');
  await expect(page.getByRole('columnheader')).toHaveText(['Vertex', 'Total', 'upper', 'lower']);

  await app.drag(await middleOf(cellAt(page, 0, 2)), await middleOf(cellAt(page, 2, 2)));
  await cellAt(page, 1, 2).click({ modifiers: ['Control'] });
  await keyboard.type('+=0.25\n');
  await expect(rowAt(page, 2)).toHaveText(['1.250', '1.000', '0.250']);
  await expect(rowAt(page, 1)).toHaveText(['1.000', '1.000', '0']);
  await keyboard.press('Control+z');
  await expect(rowAt(page, 2)).toHaveText(['1.000', '1.000', '0']);

  await app.click('Auto-normalize');
  await cellAt(page, 0, 2).click();
  await keyboard.type('0.75\n.5\n');
  await expect(rowAt(page, 0)).toHaveText(['1.000', '0.250', '0.750']);
  await expect(rowAt(page, 1)).toHaveText(['1.000', '0.500', '0.500']);
  const slider = await middleOf(page.getByRole('slider', { name: 'Slide the chosen cells' }));
  await app.drag(slider, [slider[0] + 100, slider[1]], { steps: 2, release: false });
  await expect(rowAt(page, 2)).toHaveText(['1.000', '0', '1.000']);
  await page.mouse.up();
  await keyboard.press('Control+z');
  await expect(rowAt(page, 2)).toHaveText(['1.000', '1.000', '0']);

  // The page would take S, L, the digits and B for commands of its own.
  await page.getByRole('columnheader', { name: 'lower' }).click({ position: { x: 20, y: 10 } });
  await keyboard.type('*=0.5\nsb');
  await expect(rowAt(page, 0)).toHaveText(['1.000', '0.500', '0.500']);
  await expect(page.locator('.pane')).toHaveCount(1);
  await keyboard.type('l1\n');
  await expect(page.getByRole('alert')).toHaveText(/"lower" is locked/);
  await keyboard.press('Control+End');
  await expect(page.locator('[aria-selected=true].cursor')).toBeInViewport({ ratio: 0.9 });
  const [vertex] = /\d+/.exec(await page.getByRole('grid').getByRole('rowheader').last().textContent());
  await expect(page.getByRole('group', { name: 'Probe' })).toContainText(`vertex ${vertex}`);

  const { violations } = await new AxeBuilder({ page }).include('.weight-table').analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
});

test('a probed vertex is copied, pasted, hammered, moved, painted and made rigid', async ({ app, page }) => {
  const { keyboard, mouse } = page;
  await app.startWith('limb.glb', limbGlb());
  await app.click('C', 'Weight table');
  const at = await app.projector();
  const heads = page.getByRole('grid').getByRole('columnheader');
  await mouse.click(...at([0, 1.7, 0.2]));
  await expect(heads.nth(2)).toHaveText('lower');
  await keyboard.press('Control+c');
  await mouse.click(...at([0, 0.6, 0.2]));
  await expect(heads.nth(2)).toHaveText('upper');
  await keyboard.press('Control+v');
  await expect(rowAt(page, 0)).toHaveText(['1.000', '0', '1.000']);
  await app.click('Hammer');
  await expect(rowAt(page, 0)).toHaveText(['1.000', '1.000', '0']);

  await app.click('Move or swap…');
  await app.set('From', 'upper');
  await app.set('To', 'lower');
  await app.set('Share, %', 25);
  await app.click('Move');
  await expect(rowAt(page, 0)).toHaveText(['1.000', '0.750', '0.250']);
  await app.selectBone('hand');
  await app.click('Paint');
  await app.drag(at([0, 0.6, 0.2]), at([0, 0.61, 0.2]), { steps: 1, release: false });
  await expect(cellAt(page, 0, 3)).toHaveText(/^0\.\d+$/);
  await mouse.up();
  await app.did(/Undo Add/);
  await app.command('rigid bone selected');
  await app.did('Make rigid');
  const doc = await app.saved();
  expect(new Set(values(doc, 'hand').slice(18))).toEqual(new Set([1]));
  expect(new Set(values(doc, 'upper'))).toEqual(new Set([0]));
});
