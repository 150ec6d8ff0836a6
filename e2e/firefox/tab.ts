// The page in Firefox, driven over WebDriver BiDi by Puppeteer. Playwright needs commands that a stock Firefox lacks.
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { launch } from 'puppeteer-core';
import { findFirefox } from './install.ts';

const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // A clip that played as it opened would change the pixels.
  'ui.prefersReducedMotion': 1,
  'browser.download.folderList': 2,
  'browser.download.alwaysOpenPanel': false,
  // It has no business with any other machine.
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};
const PATIENCE = 60_000;

/** It saves into the folder `downloads`. */
export function startFirefox(downloads) {
  const { path, variables } = findFirefox();
  return launch({
    browser: 'firefox',
    executablePath: path,
    env: { ...process.env, ...variables },
    extraPrefsFirefox: { ...PREFERENCES, 'browser.download.dir': downloads },
    defaultViewport: { width: 1280, height: 720 },
  });
}

export class Tab {
  errors = [];

  constructor(page) {
    this.page = page;
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** Waits for `check` to give something, and gives that. Any error in the page ends the wait. */
  async until(what, check, patience = PATIENCE) {
    for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(250)) {
      const result = await check();
      const errors = [...this.errors, await this.text('.toast.error, .notice-page:not(.benchmark)')].filter(
        Boolean,
      );
      if (errors.length > 0) throw new Error(`While waiting for ${what}: ${errors.join('\n')}`);
      if (result) return result;
    }
    throw new Error(`Gave up waiting for ${what}.`);
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map(({ textContent }) => textContent).join('\n'));
  }

  shows(selector, words, patience) {
    return this.until(`"${words}"`, async () => (await this.text(selector)).includes(words), patience);
  }

  async click(label) {
    const button = await this.page.waitForSelector(
      `::-p-xpath(//button[@aria-label="${label}" or .="${label}"])`,
    );
    await button.click();
  }

  /** Runs the first thing that the command search finds. */
  async command(words) {
    await this.click('Search for a command');
    await this.page.waitForSelector('dialog input:focus');
    await this.page.keyboard.type(words);
    await this.page.keyboard.press('Enter');
    await this.page.waitForSelector('dialog', { hidden: true });
  }

  /** Across the middle pane, between two places that are given as fractions of it. */
  async drag(from, to) {
    const { x, y, width, height } = await this.#middlePane();
    const at = ([across, down]) => [Math.round(x + across * width), Math.round(y + down * height)];
    const { mouse } = this.page;
    await mouse.move(...at(from));
    await mouse.down();
    await mouse.move(...at(to), { steps: 6 });
    await mouse.up();
    await mouse.move(0, 0);
  }

  /** The middle pane's pixels, without its title and the toolbar. */
  async pixels() {
    const { x, y, width, height } = await this.#middlePane();
    const clip = { x: Math.round(x) + 4, y: y + 100, width: Math.floor(width) - 8, height: height - 260 };
    return PNG.sync.read(Buffer.from(await this.page.screenshot({ clip }))).data;
  }

  async #middlePane() {
    return (await this.page.$$('.pane'))[1].boundingBox();
  }
}
