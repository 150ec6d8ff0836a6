// Retakes the pictures in docs/images from the built page. Arguments name the ones to take.
import { chromium } from '@playwright/test';
import { findBrowser, SOFTWARE_FLAGS } from './support/browser.ts';
import { Playground } from './support/playground.ts';
import { startServer } from './support/server.ts';

/** Each arranges the page. One that returns a selector shows that element alone. */
const PICTURES = {
  async playground(app) {
    await app.scrub(0.25);
    await app.click('A lone 10% on the belly', 'Shaded');
    await app.page.keyboard.press('Home');
  },
  async 'lone-weight'(app) {
    await app.scrub(0.25);
    await app.selectBone('belly');
    await app.click('Weight');
    return '.stage';
  },
  async distance(app) {
    await app.scrub(0.25);
    await app.click('Distance');
    return '.stage';
  },
  async posing(app) {
    await app.scrub(0.25);
    await app.click('Pose', 'Skeleton', 'Left arm');
    await app.set('Offset X', 0.12);
    await app.set('Offset Y', 0.35);
    await app.set('Mode', 'Up vector');
  },
  async doorknob(app) {
    await app.openExample('The doorknob');
    await app.set("Wrist's Pull", 1);
    await app.page.waitForTimeout(2000);
  },
  async tread(app) {
    await app.openExample('A tread on a closed path');
    await app.opened('Tread.glb');
    await app.scrub(0.1);
  },
  async painting(app) {
    await app.scrub(0.25);
    await app.selectBone('chest');
    await app.click('Paint');
    const at = await app.projector();
    await app.drag(at([-0.05, 0.72, 0.14], 1), at([0.02, 0.58, 0.16], 1));
    await app.did('Add on chest');
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES);
const server = await startServer();
const browser = await chromium.launch({ executablePath: findBrowser(), args: SOFTWARE_FLAGS });
try {
  for (const name of wanted) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.25 });
    // tsx wraps named functions in this helper, also those that are sent to the page.
    await page.addInitScript('window.__name = (fn) => fn');
    await page.addInitScript(`localStorage.setItem('sinew-lowers-resolution', 'false')`);
    const app = new Playground(page, server.url);
    await app.start();
    const part = await PICTURES[name](app);
    await app.drawn();
    await page.locator(part ?? '.app').screenshot({ path: `docs/images/${name}.jpg`, quality: 88 });
    await page.close();
  }
} finally {
  await browser.close();
  await server.stop();
}
