// Times the product's own code beside three.js in one browser. Times are milliseconds, and ratio is peer / ours.
import { chromium } from '@playwright/test';
import { findBrowser, HARDWARE_FLAGS, SOFTWARE_FLAGS } from '../../e2e/support/browser.ts';
import { bundle, runInBlankPage } from '../../e2e/support/bundle.ts';

const script = await bundle(new URL('./skinning.ts', import.meta.url));

/** Undefined if `hardware` is asked for and there is none. */
async function measure(hardware) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: hardware ? HARDWARE_FLAGS : SOFTWARE_FLAGS,
  });
  try {
    const page = await browser.newPage();
    await runInBlankPage(page, script);
    const hasHardware = await page.evaluate(
      async () => (await navigator.gpu?.requestAdapter())?.info.isFallbackAdapter === false,
    );
    return hardware && !hasHardware ? undefined : await page.evaluate(() => window.harness.run());
  } finally {
    await browser.close();
  }
}

const result = (await measure(true)) ?? (await measure(false));
if (process.argv.includes('--json')) {
  console.log(JSON.stringify(result));
} else {
  console.log(`Adapter: ${result.adapter}`);
  const rounded = (value) => Number(value.toPrecision(3));
  console.table(
    Object.fromEntries(
      result.rows.map(({ id, ours, peer, ratio }) => [
        id,
        { 'ours (ms)': rounded(ours), 'three.js (ms)': rounded(peer), ratio: rounded(ratio) },
      ]),
    ),
  );
}
