// Each command, flag and exit code that the release documents, and the package's entry points.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { readCharacter } from '../src/index.ts';
import {
  chunksOf,
  expectedOf,
  fixture,
  gap,
  PROJECTS,
  RIG_FILE,
  toleranceOf,
  trailsOf,
  unmatched,
} from '../tests/release/fixtures.ts';
import { expect, test } from './support/fixtures.ts';

const MANIFEST = JSON.parse(readFileSync('package.json', 'utf8'));
const SINEW = resolve(MANIFEST.bin.sinew);

const path = (name) => test.info().outputPath(name);
const text = (name) => readFileSync(path(name), 'utf8');
const bytes = (name) => new Uint8Array(readFileSync(path(name)));

const sinew = (line) =>
  new Promise((done) =>
    execFile(process.execPath, [SINEW, ...line.split(' ')], { cwd: path('') }, (error, stdout, stderr) =>
      done({ status: error ? error.code : 0, stdout, stderr }),
    ),
  );

/** Runs the commands side by side, and expects each to succeed. */
async function succeed(...lines) {
  for (const result of await Promise.all(lines.map(sinew))) expect(result.status, result.stderr).toBe(0);
}

/** Expects the corners of an OBJ's triangles to be the release's points, and no others. */
function expectSurface(name, expected, points) {
  const rows = (kind) =>
    [...text(name).matchAll(new RegExp(`^${kind} (.*)`, 'gm'))].map(([, row]) => row.split(' '));
  const vertices = rows('v').map((row) => row.map(Number));
  const faces = rows('f');
  const corners = [...new Set(faces.flat().map((corner) => parseInt(corner)))].map((n) => vertices[n - 1]);
  const recorded = trailsOf([points]);
  expect(faces.length, name).toBe(expected.triangles);
  expect(unmatched(recorded, corners, toleranceOf(expected)), name).toEqual([]);
  expect(unmatched(corners, recorded, toleranceOf(expected)), name).toEqual([]);
}

test.beforeEach(() => {
  for (const name of ['figure.glb', ...PROJECTS.map((project) => `${project}.sinew.glb`)])
    writeFileSync(path(name), fixture(name));
  writeFileSync(path('everything.rig.json'), RIG_FILE);
});

test('pose writes the surfaces and the bones that the release did', async () => {
  await succeed(
    'pose shared.sinew.glb --clip Bend --time 0.7 --out shared.obj',
    'pose touching.sinew.glb --clip 1 --time 1 --state c --out touching.obj',
    'pose figure.glb --rig everything.rig.json --time 2.5 --state b --out everything.obj',
    'pose fbx-arm.sinew.glb --clip Bend --time 2.3 --out arm.json',
  );
  for (const [name, moment, state] of [
    ['shared', 0, 'a'],
    ['touching', 1, 'c'],
    ['everything', 3, 'b'],
  ]) {
    const expected = expectedOf(name);
    expectSurface(`${name}.obj`, expected, expected.moments[moment].points[state]);
  }
  const arm = expectedOf('fbx-arm');
  const { bones } = JSON.parse(text('arm.json'));
  for (const [bone, matrix] of Object.entries(arm.moments[0].matrices))
    expect(gap(bones[bone], matrix.slice(12, 15))).toBeLessThan(toleranceOf(arm));
});

test('rig proposes a humanoid, or says why not', async () => {
  const [figure, arm] = await Promise.all(
    ['rig figure.glb --out figure.rig.json', 'rig fbx-arm.sinew.glb --out arm.rig.json'].map(sinew),
  );
  expect([figure.status, arm.status]).toEqual([0, 0]);
  const rig = JSON.parse(text('figure.rig.json'));
  expect(rig).toMatchObject({ humanoid: { leftHand: 'hand.L' }, constraints: [{ kind: 'body' }] });
  expect((await readCharacter(fixture('figure.glb'), { rig })).bones).toContain('hips');
  expect(arm.stderr).not.toBe('');
  expect(JSON.parse(text('arm.rig.json')).helpers).toMatchObject([{ name: 'helper' }]);
});

test('export heeds each of its flags, and refuses a loss', async () => {
  const [refused] = await Promise.all([
    sinew('export figure.sinew.glb --out refused.glb'),
    succeed(
      'export touching.sinew.glb --state a --bake-clips --weight-bits 16 --out baked.glb',
      'export figure.glb --rig everything.rig.json --state b --max-influences 1 --weight-bits 8 --allow-loss --out one.vrm',
      'export fbx-arm.sinew.glb --state c --max-influences 1 --raw-weights --allow-loss --out raw.glb',
    ),
  ]);
  expect([refused.status, existsSync(path('refused.glb'))]).toEqual([1, false]);

  const touching = expectedOf('touching');
  const [, { at, points }] = touching.moments;
  const { positions } = (await readCharacter(bytes('baked.glb'))).skin(at);
  expect(unmatched(trailsOf([points.a]), trailsOf([positions]), 1e-3)).toEqual([]);

  const weightType = (name) => {
    const { meshes, accessors } = chunksOf(bytes(name)).json;
    return accessors[meshes[0].primitives[0].attributes.WEIGHTS_0].componentType;
  };
  const UNSIGNED_BYTE = 5121;
  const UNSIGNED_SHORT = 5123;
  expect([weightType('one.vrm'), weightType('baked.glb')]).toEqual([UNSIGNED_BYTE, UNSIGNED_SHORT]);

  const storedWeights = (character) =>
    Array.from({ length: character.vertexCount }, (_, vertex) => [
      ...character.weights(vertex, 'c').values(),
    ]);
  const one = await readCharacter(bytes('one.vrm'));
  expect(one.bones).toContain('knee helper');
  expect(new Set(storedWeights(one).map(String))).toEqual(new Set(['1']));
  const raw = storedWeights(await readCharacter(bytes('raw.glb')));
  expect(raw.some(([weight]) => weight < 0.9)).toBe(true);
});

test('export shares a page, with the engine pane when a flag changes the weights', async ({ app, page }) => {
  await succeed('export fbx-arm.sinew.glb --state a --max-influences 1 --out arm.html');
  await page.setViewportSize({ width: 720, height: 300 });
  await page.goto(pathToFileURL(path('arm.html')).href);
  await expect(page.locator('.titles b')).toHaveText(['A', 'E']);
  await expect(page.getByLabel('Clip')).toContainText('Bend');
  await app.drawn();
});

test('check reports findings as text or JSON, and the exit code says how it went', async () => {
  const [clean, faulty, mixed, misused] = await Promise.all(
    [
      'check figure.glb --max-influences 1',
      'check fbx-arm.sinew.glb --json',
      'check gone.glb figure.glb --max-influences 1 --json',
      'pose figure.glb --state d --out never.obj',
    ].map(sinew),
  );
  expect([clean, faulty, mixed, misused].map(({ status }) => status)).toEqual([0, 1, 2, 2]);
  expect(clean.stdout).toContain('figure.glb');

  const [{ file, findings }] = JSON.parse(faulty.stdout);
  expect(file).toBe('fbx-arm.sinew.glb');
  expect(findings.find(({ check }) => check === 'unweighted')).toMatchObject({
    severity: 'error',
    count: 1,
    message: expect.any(String),
    vertices: [expect.any(Number)],
    bones: expect.any(Array),
  });

  const [gone, figure] = JSON.parse(mixed.stdout);
  expect(gone).toMatchObject({ file: 'gone.glb', findings: [], error: expect.any(String) });
  expect(figure.findings.map(({ check }) => check)).toContain('influence-count');
  expect(mixed.stderr).toContain('gone.glb');
  expect([misused.stderr === '', existsSync(path('never.obj'))]).toEqual([false, false]);
});

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('sinew FILE serves the file on a port, and reloads it when it changes', async ({ app, page }) => {
  const port = await freePort();
  const server = spawn(process.execPath, [SINEW, path('figure.glb'), '--port', String(port), '--no-open']);
  try {
    const [[printed], help] = await Promise.all([once(server.stdout, 'data'), sinew('--help')]);
    // The default port may be in use, so it is only looked up.
    expect(help.stdout).toContain('7463');
    const [address] = /http:\S+/.exec(String(printed));
    expect(new URL(address).host).toBe(`127.0.0.1:${port}`);
    await page.goto(address);
    await app.opened('figure.glb');

    const renamed = Buffer.from(fixture('figure.glb'));
    renamed.write('Jump', renamed.indexOf('Kick'));
    writeFileSync(path('figure.glb'), renamed);
    await expect(page.getByLabel('Clip', { exact: true })).toContainText('Jump');
  } finally {
    await page.goto('about:blank');
    server.kill();
  }
});

test('the package exports the library and the element, with their types', async () => {
  const values = [
    'compressedBytes',
    'compressLimb',
    'InputError',
    'LimbPlayer',
    'readCharacter',
    'RigSolver',
    'solveChain',
    'weighPoint',
  ];
  const types = [
    'BoneInput',
    'ChainOptions',
    'Character',
    'CheckOptions',
    'CompressedLimb',
    'Finding',
    'JointInput',
    'LimbMotion',
    'PoseOptions',
    'ReadOptions',
    'SolvedChain',
    'State',
    'WeightOptions',
  ];
  // The declarations are written from this file, by a step that the browser tests do not run.
  expect(readFileSync('src/index.ts', 'utf8').match(/\w+/g)).toEqual(expect.arrayContaining(types));
  expect(MANIFEST.exports).toMatchObject({
    '.': { types: expect.any(String) },
    './viewer': { types: expect.any(String) },
  });

  const library = await import(import.meta.resolve('sinew-playground'));
  expect(Object.keys(library)).toEqual(expect.arrayContaining(values));
  expect((await library.readCharacter(fixture('figure.glb'))).vertexCount).toBe(176);
  expect(fileURLToPath(import.meta.resolve('sinew-playground/viewer'))).toBe(
    resolve('dist/viewer/sinew-viewer.js'),
  );
});
