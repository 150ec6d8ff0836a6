// Finds a Chrome or Chromium, or installs one.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import { canUseApt, chosenBy, installWithApt, onPath, runInstaller } from '../../tests/support/programs.ts';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
];

export const HARDWARE_FLAGS = [
  '--enable-unsafe-webgpu',
  '--ignore-gpu-blocklist',
  ...(process.platform === 'linux' ? ['--enable-features=Vulkan', '--use-angle=vulkan'] : []),
  ...QUIET,
];

/** With any of these missing, the device is destroyed at the first present. */
export const SOFTWARE_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  ...QUIET,
];

/** SwiftShader, unless `SINEW_GPU` is `hardware`. */
export const browserFlags = () => (process.env.SINEW_GPU === 'hardware' ? HARDWARE_FLAGS : SOFTWARE_FLAGS);

/** It has no toolbar to build for each test, so a page starts in two thirds of the time. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const installed = (commands) =>
  [...commands.flatMap(onPath), ...APPLICATIONS, chromium.executablePath()].find(existsSync);

export const PLAYWRIGHT = createRequire(import.meta.url).resolve('@playwright/test/cli');

/** With `whole`, the headless shell will not do. */
export function findBrowser({ whole = false } = {}) {
  const commands = whole ? COMMANDS : [HEADLESS_SHELL, ...COMMANDS];
  const found = chosenBy('CHROME_PATH') ?? installed(commands);
  if (found) return found;
  if (canUseApt()) {
    const name = whole ? 'chromium' : HEADLESS_SHELL;
    console.error(`No Chrome or Chromium was found. Installing Debian's ${name} with apt.`);
    installWithApt(name);
  } else {
    console.error("No Chrome or Chromium was found. Installing Playwright's Chromium.");
    runInstaller(process.execPath, PLAYWRIGHT, 'install', 'chromium');
  }
  return installed(commands);
}
