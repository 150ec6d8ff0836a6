import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { skinMesh } from '../src/weights/skin.ts';
import { limbGlb, open } from '../tests/support/gltf.ts';
import { furthest, gap, posed } from '../tests/support/measure.ts';
import { BUILT_IN_PATH } from '../tests/support/shared.ts';
import { smearedGlb } from '../tests/support/smeared.ts';
import { expect, test } from './support/fixtures.ts';
import { SINEW, startServer } from './support/server.ts';

const LIMB = limbGlb({ weights: ([, y]) => [[1, y]] });
const path = (name) => test.info().outputPath(name);
const sinew = (line) =>
  spawnSync(process.execPath, [SINEW, ...line.split(' ')], { cwd: path(''), encoding: 'utf8' });

test.beforeEach(() => writeFileSync(path('limb.glb'), LIMB));

test('pose writes the mesh under a state, or the bones', async () => {
  const pointsWith = (flags) => {
    expect(sinew(`pose limb.glb --out a.obj --clip Bend --time 0.5 ${flags}`).status).toBe(0);
    const lines = [...readFileSync(path('a.obj'), 'utf8').matchAll(/^v (.*)/gm)];
    return lines.flatMap(([, text]) => text.split(' ').map(Number));
  };
  const doc = await open(LIMB);
  const dual = skinMesh(doc, poseAt(doc, { source: 0, time: 0.5 }), 'c', 'dq').positions;
  expect(gap(pointsWith('--state c'), posed(doc, 'c', 0, 0.5))).toBeLessThan(1e-7);
  expect(gap(pointsWith('--state c --blend dq'), dual)).toBeLessThan(1e-7);
  expect(sinew('pose limb.glb --out a.json --clip 0 --time 1').status).toBe(0);
  expect(gap(JSON.parse(readFileSync(path('a.json'), 'utf8')).bones.hand, [-1, 1, 0])).toBeLessThan(1e-6);
});

test('an export for an engine is what that engine reads, and compare says what it cost', async () => {
  writeFileSync(path('smeared.glb'), smearedGlb());
  expect(sinew('export smeared.glb --engine three --out four.glb').status).toBe(0);
  const [asRead, exported] = ['smeared.glb --engine three', 'four.glb'].map((source) => {
    expect(sinew(`pose ${source} --clip Bend --time 1 --out a.obj`).status).toBe(0);
    const lines = [...readFileSync(path('a.obj'), 'utf8').matchAll(/^v (.*)/gm)];
    return lines.flatMap(([, text]) => text.split(' ').map(Number));
  });
  expect(gap(asRead, exported)).toBeLessThan(1e-6);

  const compare = (flags) => sinew(`compare smeared.glb four.glb --poses clips --json${flags}`);
  const { status, stdout } = compare('');
  const figures = JSON.parse(stdout);
  const whole = posed(await open(smearedGlb()));
  expect([status, Object.keys(figures)]).toEqual([
    0,
    ['max', 'mean', 'unmatched', 'clip', 'time', 'when', 'bones'],
  ]);
  expect(figures).toMatchObject({
    max: expect.closeTo(furthest(exported, whole), 5),
    unmatched: 0,
    clip: 'Bend',
    when: expect.stringMatching(/^Bend at /),
    time: 1,
  });
  expect([0.99, 1.01].map((share) => compare(` --tolerance ${share * figures.max}`).status)).toEqual([1, 0]);
  expect(sinew('compare smeared.glb limb.glb').status).toBe(2);
});

test('a rig file poses the bones, and bakes into an export', async () => {
  const chain = { kind: 'chain', root: 'upper', end: 'hand', goal: [1, 1, 0.5] };
  writeFileSync(path('reach.rig.json'), JSON.stringify({ version: 1, constraints: [chain] }));
  expect(sinew('export limb.glb --rig reach.rig.json --bake-clips --out baked.glb').status).toBe(0);
  for (const source of ['limb.glb --rig reach.rig.json', 'baked.glb --clip Bend --time 0.5']) {
    expect(sinew(`pose ${source} --out a.json`).status).toBe(0);
    expect(gap(JSON.parse(readFileSync(path('a.json'), 'utf8')).bones.hand, chain.goal)).toBeLessThan(1e-6);
  }
  writeFileSync(
    path('reach.rig.json'),
    JSON.stringify({ version: 1, constraints: [{ ...chain, end: 'hnad' }] }),
  );
  expect(sinew('pose limb.glb --rig reach.rig.json --out a.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"hnad"'),
  });
});

test('rig proposes a humanoid that pose can use, and explains a model that is none', () => {
  expect(sinew(`rig ${BUILT_IN_PATH} --out a.rig.json`).status).toBe(0);
  const { humanoid } = JSON.parse(readFileSync(path('a.rig.json'), 'utf8'));
  const leftWrist = { position: [0.4, 1.1, 1.2], reachT: 1, pull: 1 };
  writeFileSync(
    path('a.rig.json'),
    JSON.stringify({ version: 1, humanoid, constraints: [{ kind: 'body', effectors: { leftWrist } }] }),
  );
  expect(sinew(`pose ${BUILT_IN_PATH} --rig a.rig.json --out a.json`).status).toBe(0);
  expect(
    gap(JSON.parse(readFileSync(path('a.json'), 'utf8')).bones[humanoid.leftHand], leftWrist.position),
  ).toBeLessThan(1e-5);
  expect(sinew('rig limb.glb --out b.rig.json')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('not a humanoid'),
  });
});

test('export refuses a loss with status 1 until it is allowed', () => {
  expect(sinew('export limb.glb --out a.glb --state c')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('total above 1, up to 2'),
  });
  expect(existsSync(path('a.glb'))).toBe(false);
  expect(
    sinew('export limb.glb --out a.glb --state c --allow-loss --max-influences 4 --weight-bits 8').status,
  ).toBe(0);
  expect(existsSync(path('a.glb'))).toBe(true);
});

for (const [line, cause] of [
  ['pose missing.glb --out a.obj', 'no such file'],
  ['pose limb.glb --out a.obj --clip Run', 'Its clips are 0 "Bend"'],
  ['pose limb.glb --out a.obj --time soon', 'must be a number'],
  ['pose limb.glb --out nowhere/a.obj', 'Cannot write'],
  ['pose limb.glb', '--out'],
  ['export limb.glb --out a.txt', 'must end in .glb'],
  ['export limb.glb --out a.glb --max-influences 0', 'whole number'],
  ['missing.glb --no-open', 'no such file'],
]) {
  test(`"sinew ${line}" exits with 2 and no stack trace`, () => {
    const { status, stderr } = sinew(line);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
}

test('check reports on every file, and its status says how bad the worst is', () => {
  writeFileSync(path('bare.glb'), limbGlb({ weights: ([, y]) => (y === 0 ? [] : [[0, 1]]) }));
  writeFileSync(path('junk.glb'), 'junk');
  writeFileSync(path('limb.glb'), limbGlb());
  expect(sinew('check limb.glb')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^limb.glb: clean/),
  });
  expect(sinew('check limb.glb bare.glb --max-influences 1')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/influence-count[^]*error +unweighted +17 vertices/),
  });
  const { status, stdout, stderr } = sinew('check junk.glb bare.glb --json');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Cannot open junk.glb')]);
  const [junk, bare] = JSON.parse(stdout);
  expect(junk).toMatchObject({ file: 'junk.glb', findings: [], error: expect.any(String) });
  expect(bare.findings[0]).toMatchObject({ check: 'unweighted', severity: 'error', count: 17 });
});

test('the server opens its file, reloads it when it changes, and serves nothing outside its folder', async ({
  app,
  page,
}) => {
  mkdirSync(path('models'));
  writeFileSync(path('models/my hero #1.glb'), LIMB);
  symlinkSync(path('limb.glb'), path('models/link.glb'));
  const server = await startServer(path('models/my hero #1.glb'));
  try {
    await page.goto(server.url);
    await app.opened('my hero #1.glb');
    writeFileSync(path('models/my hero #1.glb'), limbGlb({ change: ({ nodes }) => (nodes[3].name = 'paw') }));
    await expect(page.getByRole('treeitem', { name: 'paw' })).toBeVisible();

    const { hostname, port } = new URL(server.url);
    const statusOf = (target, headers) =>
      new Promise((resolve) =>
        get({ hostname, port, path: target, headers }, (response) => resolve(response.resume().statusCode)),
      );
    const outside = [
      '/model/../limb.glb',
      '/model/..%2Flimb.glb',
      '/model/link.glb',
      `/model/${encodeURIComponent(path('limb.glb'))}`,
    ];
    expect(await Promise.all(outside.map((target) => statusOf(target)))).toEqual([404, 404, 404, 404]);
    expect(await statusOf('/', { host: 'elsewhere.test' })).toBe(403);
  } finally {
    await page.goto('about:blank');
    await server.stop();
  }
});

test('check looks in poses only when asked, and writes one report that needs no script', async ({
  browser,
}) => {
  writeFileSync(path('limb.glb'), limbGlb());
  writeFileSync(path('junk.glb'), 'junk');
  const json = (flags) => JSON.parse(sinew(`check limb.glb --json${flags}`).stdout)[0];
  expect(Object.keys(json(''))).toEqual(['file', 'findings']);
  const [clips, tests, both] = ['clips', 'test', 'both'].map((scope) => json(` --poses ${scope}`));
  expect(both.poses).toBe(clips.poses + tests.poses);
  expect(clips.worst[0]).toMatchObject({
    value: expect.any(Number),
    when: expect.stringContaining('Bend at'),
  });
  expect(sinew('check limb.glb --out a.txt')).toMatchObject({ status: 2, stdout: '' });

  expect(sinew('check limb.glb junk.glb --out a.html').status).toBe(2);
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.setContent(readFileSync(path('a.html'), 'utf8'));
  await expect(page.getByRole('row', { name: 'junk.glb Could not be read' })).toBeVisible();
  await expect(page.getByText(`${both.poses} poses, from 1 clip`)).toBeVisible();
  await expect(page.getByRole('row', { name: /^lower/ })).toBeVisible();
  expect(
    await page
      .getByRole('img')
      .first()
      .evaluate((image: HTMLImageElement) => image.naturalWidth),
  ).toBe(200);
  await page.close();
});
