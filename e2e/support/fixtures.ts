import { expect, test as base } from '@playwright/test';
import { Playground } from './playground.ts';
import { startServer } from './server.ts';

export const test = base.extend({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await use(server.url);
      await server.stop();
    },
    { scope: 'worker' },
  ],

  /** Any test that uses this fails on a page error or a WebGPU error. */
  async app({ page, site }, use) {
    const app = new Playground(page, site);
    await use(app);
    expect(app.errors).toEqual([]);
  },
});

export { expect };
