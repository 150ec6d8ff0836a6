import { limbGlb } from '../tests/support/gltf.ts';
import { BENCHMARK_PATIENCE, checkResult } from './support/benchmark.ts';
import { expect, test } from './support/fixtures.ts';

test('a software adapter is named, and warned of once', async ({ app, page }) => {
  test.skip(process.env.SINEW_GPU === 'hardware');
  await app.startWith('limb.glb', limbGlb());
  await app.click('Software rendering');
  await expect(page.getByRole('dialog')).toContainText(/swiftshader.*software adapter/i);
  await page.reload();
  await app.opened('limb.glb');
  await expect(app.button('Software rendering')).toHaveCount(0);
});

test('slow frames lower the resolution of a moving picture, and at rest it is as it was', async ({
  app,
  page,
}) => {
  // Whatever the adapter, a frame takes 150 ms at full resolution and less below it.
  await page.addInitScript(() => {
    const request = requestAnimationFrame.bind(window);
    const share = ([picture, pen] = document.querySelectorAll('.viewport canvas')) =>
      picture.width / pen.width;
    let [real, faked] = [0, 0];
    window.share = share;
    window.requestAnimationFrame = (callback) =>
      request((now) => {
        if (now !== real) faked += document.querySelector('.viewport') ? 150 * share() ** 2 : 0;
        real = now;
        callback(faked);
      });
  });
  const share = () => page.evaluate(() => window.share());
  await app.startWith('limb.glb', limbGlb());
  const before = await app.pane(1);
  await app.command('adapter');
  await app.set('Adaptive resolution', true);
  await app.click('Done', 'Play');
  await expect.poll(share).toBeCloseTo(0.5, 1);
  await app.scrub(0);
  await expect.poll(share).toBe(1);
  expect((await app.pane(1)).equals(before)).toBe(true);
});

test('the benchmark gives a result to copy, and sends nothing', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const requests = [];
  page.on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  test.slow();
  await page.goto(`${app.url}?benchmark`);
  await expect(page.getByRole('status')).toContainText('Done', { timeout: BENCHMARK_PATIENCE });
  const result = await page.locator('pre').innerText();
  checkResult(result);
  await app.click('Copy the result');
  await expect(page.getByRole('status')).toContainText('Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(result);
  expect(requests.filter((request) => !request.replace('blob:', '').startsWith(`GET ${app.url}`))).toEqual(
    [],
  );
});
