// Times the product's own code beside a peer. Times are milliseconds, and ratio is peer / ours.
// Arguments name the groups to run, and `--json` prints the rows as JSON. `--small` runs each row once at a small
// size, which shows that it works and that both sides agree, but gives no useful times.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { build, preview } from 'vite';
import { findBrowser, HARDWARE_FLAGS, SOFTWARE_FLAGS } from '../../e2e/support/browser.ts';
import { solvers } from './solvers.ts';

const { values, positionals } = parseArgs({
  options: { json: { type: 'boolean' }, small: { type: 'boolean' } },
  allowPositionals: true,
});
/** It runs in Node, and all others in one browser. */
const SOLVERS = 'solvers';
const pageGroups = positionals.filter((group) => group !== SOLVERS);
const outDir = mkdtempSync(join(tmpdir(), 'sinew-bench-'));
const config = {
  configFile: false,
  root: fileURLToPath(new URL('.', import.meta.url)),
  logLevel: 'error',
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  build: { outDir, target: 'es2023' },
  preview: { host: '127.0.0.1', port: 0 },
};

/** Undefined if `hardware` is asked for and there is none. */
async function measure(url, hardware) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: hardware ? HARDWARE_FLAGS : SOFTWARE_FLAGS,
  });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    const adapter = await page.evaluate(() => window.bench.adapter().catch(() => undefined));
    if (hardware && adapter?.isFallbackAdapter !== false) return undefined;
    const rows = [];
    for (const group of pageGroups.length > 0 ? pageGroups : await page.evaluate('bench.groups')) {
      await page.goto(url);
      rows.push(...(await page.evaluate((name) => window.bench.run(name), group)));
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
  const rounded = (row) => Object.entries(row).map(([name, value]) => [name, Number(value.toPrecision(3))]);
  console.table(Object.fromEntries(rows.map(({ id, ...row }) => [id, Object.fromEntries(rounded(row))])));
  console.log('Times are in milliseconds, and misses in metres.');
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
  const runsAll = positionals.length === 0;
  const result = runsAll || pageGroups.length > 0 ? await measureInPage() : { rows: [] };
  if (runsAll || positionals.includes(SOLVERS)) result.rows.push(...(await solvers()));
  print(result);
} finally {
  rmSync(outDir, { recursive: true });
}
