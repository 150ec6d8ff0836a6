import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { runJob } from '../src/jobs/jobs.ts';
import { limbGlb, open } from '../tests/support/gltf.ts';
import { gap, posed } from '../tests/support/measure.ts';
import { expect, test } from './support/fixtures.ts';
import { SINEW } from './support/server.ts';

const smooth = ([, y]) => [
  [0, 1 - y / 2],
  [1, y / 2],
];
const SMOOTH = await open(limbGlb({ weights: smooth }));
const weightsOf = async (doc) =>
  Buffer.from(await (await runJob('weightsFile', doc, { state: 'b' })).file.arrayBuffer());
const bent = (doc) => posed(doc, 'b', 0, 1);

test('a weights file goes onto the open model as one undo step, or onto the model that comes with it', async ({
  app,
  page,
}) => {
  const bytes = await weightsOf(SMOOTH);
  await app.startWith('limb.glb', limbGlb());
  await app.choose({ name: 'limb.weights (1).json', bytes });
  await app.did('Apply weights file');
  await expect(page.getByText('By index: "skin".')).toBeVisible();
  expect(gap(bent(await app.saved()), bent(SMOOTH))).toBeLessThan(1e-6);
  await app.click('Undo');
  await expect(app.button('Undo')).toBeDisabled();
  await app.click('Redo');

  await app.choose({
    name: 'new.weights.json',
    bytes: String(bytes).replace('"version": 1', '"version": 2'),
  });
  await expect(page.getByText('Cannot use new.weights.json: it is version 2')).toBeVisible();

  const dense = { rings: 15, sides: 20 };
  await app.choose({ name: 'limb.weights.json', bytes }, { name: 'dense.glb', bytes: limbGlb(dense) });
  await app.opened('dense.glb');
  await expect(page.getByText('By transfer: "skin".')).toBeVisible();
  const expected = await open(limbGlb({ ...dense, weights: smooth }));
  expect(gap(bent(await app.saved()), bent(expected))).toBeLessThan(0.01);
});

test('a drop of a weights file applies it', async ({ app, page, context }) => {
  const path = test.info().outputPath('limb.weights.json');
  writeFileSync(path, await weightsOf(SMOOTH));
  await app.startWith('limb.glb', limbGlb());
  const browser = await context.newCDPSession(page);
  const drag = { x: 400, y: 300, data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, ...drag });
  await app.did('Apply weights file');
  expect(gap(bent(await app.saved()), bent(SMOOTH))).toBeLessThan(1e-6);
});

test('the page gives the Blender add-on with no server', async ({ app, context }) => {
  await app.startWith('limb.glb', limbGlb());
  await context.setOffline(true);
  await app.click('Export');
  await app.set('Format', 'Weights file');
  const { name, bytes } = await app.download(() => app.click('Download the Blender add-on'));
  expect(name).toBe('sinew-blender.zip');
  expect(readFileSync('dist/site/sinew-blender.zip').equals(bytes)).toBe(true);
});

test('pose and check take --weights, and the example in the docs applies', async () => {
  const path = (name) => test.info().outputPath(name);
  const sinew = (line) =>
    spawnSync(process.execPath, [SINEW, ...line.split(' ')], { cwd: path(''), encoding: 'utf8' });
  writeFileSync(path('bare.glb'), limbGlb({ weights: ([, y]) => [[0, Number(y < 1)]] }));
  writeFileSync(path('w.json'), await weightsOf(SMOOTH));
  expect(sinew('check bare.glb').status).toBe(1);
  expect(sinew('check bare.glb --weights w.json').status).toBe(0);
  expect(sinew('check bare.glb --weights none.json').status).toBe(2);

  const run = sinew('pose bare.glb --weights w.json --clip 0 --time 1 --out a.obj');
  expect(run).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('By index: "skin".') });
  const points = [...readFileSync(path('a.obj'), 'utf8').matchAll(/^v (.*)/gm)].flatMap(([, text]) =>
    text.split(' ').map(Number),
  );
  expect(gap(points, bent(SMOOTH))).toBeLessThan(1e-6);
  expect(sinew('pose bare.glb --weights w.json --out w.json').status).toBe(2);
  expect(sinew('export bare.glb --out bare.rig.json').stderr).toContain('that names a rig file');

  writeFileSync(
    path('example.json'),
    /```json\n([^]*?)```/.exec(readFileSync('docs/weights-file.md', 'utf8'))[1],
  );
  expect(sinew('pose bare.glb --weights example.json --out b.obj').stderr).toContain('By transfer: "skin".');
});
