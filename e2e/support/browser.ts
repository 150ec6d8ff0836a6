// Finds a Chrome or Chromium, or installs one.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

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

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const onPath = (command) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));

const installed = () =>
  [...COMMANDS.flatMap(onPath), ...APPLICATIONS, chromium.executablePath()].find(existsSync);

export const PLAYWRIGHT = createRequire(import.meta.url).resolve('@playwright/test/cli');

export function findBrowser() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH is ${chosen}, where there is no file.`);
  if (chosen || installed()) return chosen || installed();

  // Standard output is kept for results.
  const run = (command, ...args) =>
    execFileSync(command, args, {
      stdio: ['ignore', 2, 2],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  if (process.getuid?.() === 0 && onPath('apt-get').some(existsSync)) {
    console.error("No Chrome or Chromium was found. Installing Debian's chromium with apt.");
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-y', '-qq', 'chromium');
  } else {
    console.error("No Chrome or Chromium was found. Installing Playwright's Chromium.");
    run(process.execPath, PLAYWRIGHT, 'install', 'chromium');
  }
  return installed();
}
