import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { limbGlb } from '../tests/support/gltf.ts';
import { ktx2Limb, ktx2Of } from '../tests/support/ktx2.ts';
import { expect, test } from './support/fixtures.ts';
import { SINEW } from './support/server.ts';

const MAGENTA = await ktx2Limb(ktx2Of({ width: 4, height: 4 }, () => [255, 0, 255, 255]));

async function expectMagenta(app) {
  const isMagenta = (_, i, all) => i % 4 === 0 && Math.min(all[i], all[i + 2]) > all[i + 1] + 60;
  await expect.poll(async () => (await app.pixels()).filter(isMagenta).length).toBeGreaterThan(2000);
}

test('a KTX2 texture shows in the page, and offline in the pages that it and the command line share', async ({
  app,
  page,
  context,
}) => {
  const [model, written] = ['limb.glb', 'written.html'].map((name) => test.info().outputPath(name));
  await app.startWith('limb.glb', MAGENTA);
  await expectMagenta(app);
  const shared = await app.share(test.info().outputPath('shared.html'));
  writeFileSync(model, MAGENTA);
  execFileSync(process.execPath, [SINEW, 'export', model, '--out', written]);
  await context.setOffline(true);
  for (const address of [shared, pathToFileURL(written).href]) {
    await page.goto(address);
    await expectMagenta(app);
  }
});

test('the element fetches the transcoder only for a model that needs it', async ({ app, page }) => {
  const html = '<script type="module" src="sinew-viewer.js"></script><sinew-viewer src="plain.glb" controls>';
  const files = { '/': html, '/plain.glb': limbGlb(), '/ktx2.glb': MAGENTA };
  const fetched = [];
  await page.route('http://localhost/**', (route) => {
    const { pathname } = new URL(route.request().url());
    fetched.push(pathname);
    return pathname in files
      ? route.fulfill({ body: Buffer.from(files[pathname]), contentType: 'text/html' })
      : route.fulfill({ path: `dist/viewer${pathname}` });
  });
  await page.goto('http://localhost/');
  await expect(page.getByLabel('Clip')).toBeVisible();
  expect(fetched).toEqual(['/', '/sinew-viewer.js', '/plain.glb']);
  await page.locator('sinew-viewer').evaluate((viewer) => viewer.setAttribute('src', 'ktx2.glb'));
  await expectMagenta(app);
});
