// Work that the release autosaved comes back, and can be carried on.
import { readCharacter } from '../src/index.ts';
import {
  differences,
  expectedOf,
  gap,
  jsonFixture,
  NO_DIFFERENCES,
  recordedTrails,
  skinnedTrails,
  toleranceOf,
} from '../tests/release/fixtures.ts';
import { expect, test } from './support/fixtures.ts';

/** Runs in the page. Makes the database as the release left it. */
async function writeDatabase({ version, stores }) {
  const revive = (value) => {
    if (value === null || typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map(revive);
    if (value.$undefined) return undefined;
    if (value.$array) {
      const { buffer } = Uint8Array.from(atob(value.base64), (letter) => letter.charCodeAt(0));
      return new globalThis[value.$array](buffer);
    }
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, revive(field)]));
  };
  const request = indexedDB.open('sinew', version);
  request.onupgradeneeded = () => {
    for (const [name, { keyPath, records }] of Object.entries(stores)) {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const { key, value } of records) store.put(revive(value), keyPath ? undefined : key);
    }
  };
  await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
  request.result.close();
}

const saved = async (app) => readCharacter((await app.download(() => app.click('Save'))).bytes);

/** Unlike `app.opened`, this leaves the playhead alone. */
const recovered = (app, name) => expect(app.page.locator('.status b')).toHaveText(name);

/** Expects the deformation, clip, time, bone and probed point of a recording. */
async function expectWork(app, expected) {
  const { page } = app;
  const { clip, time, bone, probedPoint } = expected.place;
  await expect(page.getByLabel('Clip', { exact: true }).locator('option:checked')).toHaveText(clip);
  await expect(page.locator('.clock b')).toHaveText(time.toFixed(2));
  await expect(page.getByRole('treeitem', { selected: true })).toHaveText(bone);

  const character = await saved(app);
  expect(differences(character, expected)).toEqual(NO_DIFFERENCES);

  const [, vertex] = /vertex (\d+)/.exec(await page.locator('.section[aria-label="Probe"]').textContent());
  const probed = skinnedTrails(character, expected)[Number(vertex)];
  expect(gap(probed, recordedTrails(expected)[probedPoint])).toBeLessThan(toleranceOf(expected));
}

test("the release's autosaves are recovered, and survive a stroke and a reload", async ({ app, page }) => {
  const blank = new URL('blank.html', app.url).href;
  await page.route(blank, (route) => route.fulfill({ body: '<!doctype html>', contentType: 'text/html' }));
  await page.goto(blank);
  await page.evaluate(writeDatabase, jsonFixture('autosaves.json'));
  const shared = expectedOf('autosave-shared');

  await test.step('the newest work opens by itself', async () => {
    await page.goto(app.url);
    await recovered(app, 'shared.sinew.glb');
    await expectWork(app, shared);
  });

  await test.step('a stroke changes it near the brush alone, and a reload keeps that', async () => {
    const { probedPoint, bone } = shared.place;
    await app.click('Paint');
    const at = await app.projector();
    await page.mouse.click(...at(shared.moments[0].points.b.slice(3 * probedPoint, 3 * probedPoint + 3), 1));
    await app.did(`Add on ${bone}`);
    await expect(page.locator('.status')).toContainText('Autosaved');
    const painted = await saved(app);
    const moved = differences(painted, shared).points;
    expect(moved).toContain(probedPoint);
    expect(moved.length).toBeLessThan(recordedTrails(shared).length / 4);

    await page.reload();
    await recovered(app, 'shared.sinew.glb');
    const trails = (character) => skinnedTrails(character, shared).flat();
    expect(gap(trails(await saved(app)), trails(painted))).toBe(0);
  });

  await test.step('the older work opens from the list', async () => {
    await app.click('Open');
    await page.getByRole('button', { name: /^figure\.sinew\.glb/ }).click();
    await recovered(app, 'figure.sinew.glb');
    await expectWork(app, expectedOf('autosave-figure'));
  });
});
