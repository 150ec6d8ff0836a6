import { defineConfig } from '@playwright/test';
import { HARDWARE_FLAGS, SOFTWARE_FLAGS } from './support/browser.ts';

export default defineConfig({
  outputDir: '../test-results',
  reporter: 'list',
  // SwiftShader uses every core by itself.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROME_PATH,
      args: process.env.SINEW_GPU === 'hardware' ? HARDWARE_FLAGS : SOFTWARE_FLAGS,
    },
  },
});
