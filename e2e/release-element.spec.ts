// Each attribute, member and event of <sinew-viewer> that the release documents.
import { fixture, gap } from '../tests/release/fixtures.ts';
import { expect, test } from './support/fixtures.ts';

const PAGE = `<!doctype html>
<script>
  window.events = [];
  for (const type of ['load', 'change', 'error'])
    document.addEventListener(type, ({ target, detail }) => {
      if (target.localName === 'sinew-viewer') events.push({ type, detail });
    }, true);
</script>
<script type="module" src="viewer/sinew-viewer.js"></script>
<sinew-viewer poster="poster.svg" style="width: 600px"></sinew-viewer>`;

const FILES = {
  'index.html': { body: PAGE, contentType: 'text/html' },
  'poster.svg': {
    body: '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    contentType: 'image/svg+xml',
  },
  'one-goal.glb': { body: Buffer.from(fixture('one-goal.sinew.glb')) },
  'figure.glb': { body: Buffer.from(fixture('figure.sinew.glb')) },
};

/** Answers for a site that holds a copy of `dist/viewer`, without leaving the browser. */
const serve = (page) =>
  page.route('http://localhost/**', (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    return route.fulfill(
      FILES[path] ?? (path.startsWith('viewer/') ? { path: `dist/${path}` } : { status: 404 }),
    );
  });

/** Page coordinates of the middle of what is drawn in a goal's colour, on the canvas over the panes. */
const goalIn = (viewer) =>
  viewer
    .locator('canvas')
    .last()
    .evaluate((canvas) => {
      const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const found = [];
      for (let i = 0; i < data.length; i += 4)
        if (data[i] < 110 && data[i + 1] > 190 && data[i + 3] > 200) found.push(i / 4);
      if (found.length === 0) return null;
      const box = canvas.getBoundingClientRect();
      const mean = (of) => (found.reduce((sum, at) => sum + of(at), 0) / found.length) * (box.width / width);
      return [box.x + mean((at) => at % width), box.y + mean((at) => Math.floor(at / width))];
    });

test('the element keeps its attributes, members and events', async ({ app, page }) => {
  await serve(page);
  await page.goto('http://localhost/index.html');
  const viewer = page.locator('sinew-viewer');
  const set = (name, value = '') =>
    viewer.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
  const get = (member) => viewer.evaluate((element, name) => element[name], member);
  const call = (method) => viewer.evaluate((element, name) => element[name](), method);
  const events = (wanted) =>
    page.evaluate((name) => window.events.filter(({ type }) => type === name), wanted);
  const poster = viewer.locator('img[src$="poster.svg"]');
  const clip = viewer.getByLabel('Clip');

  await test.step('poster, src, load and clips', async () => {
    await expect(poster).toBeVisible();
    expect((await viewer.boundingBox()).height).toBe(420);
    await set('src', 'figure.glb');
    await expect.poll(() => events('load')).toHaveLength(1);
    await expect(poster).toBeHidden();
    expect(await get('clips')).toEqual(['Wave', 'Kick', 'Bow']);
  });

  await test.step('controls, clip and states', async () => {
    await expect(clip).toBeHidden();
    await set('controls');
    await expect(clip).toBeVisible();
    const chosen = clip.locator('option:checked');
    await expect(chosen).toHaveText('Wave');
    await set('clip', 'Bow');
    await expect(chosen).toHaveText('Bow');
    await set('clip', '');
    await expect(chosen).toHaveText(/pose/i);
    await set('clip', '1');
    await expect(chosen).toHaveText('Kick');
    await set('states', 'a c');
    await expect(viewer.locator('.titles b')).toHaveText(['A', 'C']);
    await set('states', 'b');
  });

  await test.step('autoplay, play, pause, paused and time', async () => {
    expect(await get('paused')).toBe(true);
    await set('autoplay');
    await expect.poll(() => get('time')).toBeGreaterThan(0);
    await call('pause');
    expect(await get('paused')).toBe(true);
    await call('play');
    expect(await get('paused')).toBe(false);
    await call('pause');
    await viewer.evaluate((element) => (element.time = 0.25));
    expect(await get('time')).toBe(0.25);
  });

  await test.step('change and reset', async () => {
    await set('clip', '');
    await set('src', 'one-goal.glb');
    await expect.poll(() => events('load')).toHaveLength(2);
    await app.drawn();
    await expect.poll(() => goalIn(viewer)).toBeTruthy();
    const from = await goalIn(viewer);
    const isAsBefore = async () => gap(await goalIn(viewer), from) < 2;

    await app.drag(from, [from[0] - 40, from[1] + 50], { steps: 2 });
    await page.mouse.move(0, 0);
    await expect.poll(() => events('change')).toHaveLength(1);
    await expect.poll(isAsBefore).toBe(false);
    await call('reset');
    await expect.poll(isAsBefore).toBe(true);
  });

  await test.step('error', async () => {
    expect(await events('error')).toEqual([]);
    await set('src', 'gone.glb');
    await expect.poll(() => events('error')).toMatchObject([{ detail: expect.stringContaining('gone.glb') }]);
    await expect(viewer.getByRole('alert')).toHaveText((await events('error'))[0].detail);
  });
});
