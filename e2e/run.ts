// Builds the product, then runs the browser tests on it. Arguments go to Playwright.
import { execSync, spawnSync } from 'node:child_process';
import { findBrowser, PLAYWRIGHT } from './support/browser.ts';

// Playwright sets FORCE_COLOR, and beside NO_COLOR that makes each command under test print a warning.
const env = { ...process.env, NO_COLOR: undefined, CHROME_PATH: findBrowser() };
execSync('npm run --silent build', { stdio: 'inherit' });
const args = [PLAYWRIGHT, 'test', '--config', 'e2e/playwright.config.ts', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit', env }).status ?? 1;
