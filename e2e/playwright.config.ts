import { defineConfig } from '@playwright/test';
import { browserFlags } from './support/browser.ts';

/** Whole journeys, servers and packaging. `.ci/run` runs them, and `npm test` leaves them out to stay quick. */
const LONG =
  /[\\/](examples|gpu-memory|job-progress|jobs|keeping|layout|live-link|package|sharing)\.spec\.ts$/;

export default defineConfig({
  projects: [
    { name: 'quick', testIgnore: LONG },
    { name: 'long', testMatch: LONG },
  ],
  outputDir: '../test-results',
  reporter: 'list',
  // SwiftShader uses every core by itself.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  use: {
    viewport: { width: 1280, height: 720 },
    // A clip that plays as it opens would keep SwiftShader busy.
    contextOptions: { reducedMotion: 'reduce' },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROME_PATH,
      args: browserFlags(),
    },
  },
});
