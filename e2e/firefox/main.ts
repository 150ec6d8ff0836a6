// Checks the built page in Firefox, which has a WebGPU and a shader compiler of its own. Any error in the page fails it.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openFile } from '../../src/formats/open.ts';
import { VIEW_NAMES } from '../../src/viewport/view-names.ts';
import { limbGlb } from '../../tests/support/gltf.ts';
import { values } from '../../tests/support/scenes.ts';
import { BENCHMARK_PATIENCE, checkResult } from '../support/benchmark.ts';
import { difference } from '../support/playground.ts';
import { startServer } from '../support/server.ts';
import { startFirefox, Tab } from './tab.ts';

const folder = mkdtempSync(join(tmpdir(), 'sinew-firefox-'));

const changesFrom = (tab, before, what) =>
  tab.until(`${what} to show`, async () => difference(before, await tab.pixels()) > 0.002);

/** Gives the pixels of the built-in character, once those are more than a backdrop. */
async function start(tab, url) {
  await tab.page.goto(url);
  await tab.shows('.status b', 'Rusty.glb');
  return tab.until('the character', async () => {
    const pixels = await tab.pixels();
    return difference(pixels, Buffer.alloc(pixels.length, pixels.subarray(0, 4))) > 0.05 && pixels;
  });
}

const CHECKS = {
  async 'draws every view, and selects'(tab, url) {
    const shaded = await start(tab, url);
    for (const { label } of Object.values(VIEW_NAMES).slice(1)) {
      await tab.command(`${label} view`);
      await changesFrom(tab, shaded, label);
      await tab.command('Shaded view');
      await tab.until('the shaded view', async () => difference(shaded, await tab.pixels()) < 0.002);
    }
    await tab.click('Wireframe');
    await tab.click('Select');
    await tab.drag([0.1, 0.2], [0.9, 0.5]);
    await tab.shows('.stage', 'vertices selected');
  },

  async 'opens, paints and saves'(tab, url) {
    await start(tab, url);
    const model = join(folder, 'limb.glb');
    writeFileSync(model, limbGlb({ sides: 32 }));
    await (await tab.page.$('input[type=file]')).uploadFile(model);
    await tab.shows('.status b', 'limb.glb');
    await tab.click('Paint');
    await tab.command('bone hand');
    await tab.command('Frame the character');
    const before = await tab.pixels();
    await tab.drag([0.5, 0.35], [0.5, 0.65]);
    await tab.page.waitForSelector('[aria-label=Undo][title*="on hand"]');
    await changesFrom(tab, before, 'the stroke');

    await tab.click('Save');
    const bytes = await tab.until('the saved file', () => {
      const names = readdirSync(folder).filter((name) => name !== 'limb.glb');
      const saved = names.length === 1 && readFileSync(join(folder, names[0]));
      return saved.length > 12 && saved.length === saved.readUInt32LE(8) && saved;
    });
    const painted = values(await openFile('saved.glb', new Uint8Array(bytes)), 'hand').filter(
      (value) => value > 0,
    );
    assert.ok(painted.length > 3, `The saved map has ${painted.length} painted vertices.`);
  },

  async 'has shaders that agree with the CPU'(tab, url) {
    await tab.page.goto(`${url}?benchmark`);
    await tab.shows('[role=status]', 'Done', BENCHMARK_PATIENCE);
    const result = await tab.text('pre');
    console.log(result);
    checkResult(result);
  },
};

const browser = await startFirefox(folder);
const server = await startServer();
try {
  for (const [name, check] of Object.entries(CHECKS)) {
    if (!name.includes(process.argv[2] ?? '')) continue;
    const context = await browser.createBrowserContext();
    const tab = new Tab(await context.newPage());
    try {
      await check(tab, server.url);
      assert.deepEqual(tab.errors, []);
      console.log(`ok      Firefox ${name}`);
    } catch (error) {
      console.error(`FAILED  Firefox ${name}\n${error.stack}`);
      process.exitCode = 1;
    }
    await context.close();
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
  rmSync(folder, { recursive: true });
}
