// Times the product's own code beside a peer. Times are milliseconds, and ratio is peer / ours.
// Arguments name the rows or groups of `rows.ts` to run. `--json` prints the rows as JSON, and `--pictures FOLDER`
// keeps what each side of a frame row drew. `--small` runs each row once at a small size, which shows that it works
// and that both sides agree, but gives no useful times. `--processor` times the browser by its processor time, which
// suits the long rows on a software adapter and a busy machine.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { build, preview } from 'vite';
import { findBrowser, HARDWARE_FLAGS, SOFTWARE_FLAGS } from '../../e2e/support/browser.ts';
import { fbxTake } from './fbx-take.ts';
import { ROWS, rowsNamed } from './rows.ts';
import { smoothing } from './smoothing.ts';
import { solvers } from './solvers.ts';
import { report } from './table.ts';

const { values, positionals } = parseArgs({
  options: {
    json: { type: 'boolean' },
    small: { type: 'boolean' },
    processor: { type: 'boolean' },
    pictures: { type: 'string' },
  },
  allowPositionals: true,
});
/** All other groups run in one browser. */
const NODE_GROUPS = { fbx: fbxTake, smooth: smoothing, solvers };
const ids = rowsNamed(positionals);
const idsIn = (group) => ids.filter((id) => ROWS[id].group === group);
const groups = [...new Set(ids.map((id) => ROWS[id].group))];
const pageGroups = groups.filter((group) => !NODE_GROUPS[group]);
const outDir = mkdtempSync(join(tmpdir(), 'sinew-bench-'));
const config = {
  configFile: false,
  root: fileURLToPath(new URL('.', import.meta.url)),
  logLevel: 'error',
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  build: { outDir, target: 'es2023' },
  // Only an isolated page has a clock that is finer than 0.1 ms.
  preview: {
    host: '127.0.0.1',
    port: 0,
    headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
  },
};

/** The milliseconds that all of the browser's processes have run for, in steps of about ten. */
async function processorClock(browser) {
  const session = await browser.newBrowserCDPSession();
  return async () => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
}

/** Undefined if `hardware` is asked for and there is none. */
async function measure(url, hardware) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: hardware ? HARDWARE_FLAGS : SOFTWARE_FLAGS,
  });
  try {
    const page = await browser.newPage();
    if (values.processor) await page.exposeFunction('processorTime', await processorClock(browser));
    // Babylon.js would fetch what it lacks from its own servers.
    await page.route(
      ({ origin }) => origin !== new URL(url).origin,
      (route) => route.abort(),
    );
    await page.goto(url);
    const adapter = await page.evaluate(() => window.bench.adapter().catch(() => undefined));
    if (hardware && adapter?.isFallbackAdapter !== false) return undefined;
    const rows = [];
    for (const group of pageGroups) {
      await page.goto(url);
      rows.push(...(await page.evaluate((what) => window.bench.run(...what), [group, idsIn(group)])));
    }
    return { adapter: adapter.name, software: adapter.isFallbackAdapter, rows };
  } finally {
    await browser.close();
  }
}

function print({ adapter, software, rows }) {
  if (values.json) {
    const bare = rows.map(({ id, ours, peer, ratio }) => ({ id, ours, peer, ratio }));
    return console.log(JSON.stringify({ adapter, rows: bare }));
  }
  if (adapter)
    console.log(`Adapter: ${adapter}${software ? ', in software. These are not GPU figures.' : ''}`);
  if (values.small) console.log('One small round of each row. These times mean nothing.');
  console.log(`\n${report(rows)}`);
}

function keepPictures(rows, folder) {
  mkdirSync(folder, { recursive: true });
  for (const { id, pictures = {} } of rows)
    for (const [side, url] of Object.entries(pictures))
      writeFileSync(join(folder, `${id}-${side}.png`), url.split(',')[1], 'base64');
}

async function measureInPage() {
  await build(config);
  const server = await preview(config);
  try {
    const url = server.resolvedUrls.local[0] + (values.small ? '?small' : '');
    return (await measure(url, true)) ?? (await measure(url, false));
  } finally {
    await server.close();
  }
}

try {
  const result = pageGroups.length > 0 ? await measureInPage() : { rows: [] };
  for (const group of groups.filter((name) => NODE_GROUPS[name]))
    result.rows.push(...(await NODE_GROUPS[group](idsIn(group))));
  if (values.pictures) keepPictures(result.rows, values.pictures);
  print(result);
} finally {
  rmSync(outDir, { recursive: true });
}
