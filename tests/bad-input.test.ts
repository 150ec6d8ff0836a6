import { matchSideFile } from '../src/formats/side-files.ts';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { addBody } from '../src/edits/humanoid.ts';
import { exportGlb } from '../src/formats/export.ts';
import { joinGlb, splitGlb } from '../src/formats/gltf/glb.ts';
import { checkFileSize } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { readRigFile, writeRigFile } from '../src/formats/rig-file.ts';
import { InputError } from '../src/model/input-error.ts';
import { armRecords, asciiFbx, binaryFbx, PNG } from './support/fbx.ts';
import { limbGlb, open } from './support/gltf.ts';
import { posed } from './support/measure.ts';
import { matrices, rigged } from './support/posing.ts';
import { random } from './support/rigs.ts';
import { BUILT_IN_PATH } from './support/shared.ts';

const text = (string) => new TextEncoder().encode(string);
const glb = (change) => limbGlb({ change });
const fbx = (change, write = binaryFbx) => write(armRecords({ change }));
const nested = (depth) => (depth === 0 ? ['a', []] : ['a', [], [nested(depth - 1)]]);

/** Writes the files to a new folder, and opens the first. */
function openAmong(files) {
  const folder = mkdtempSync(join(tmpdir(), 'sinew-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return openPath(join(folder, Object.keys(files)[0]));
}

describe('ordinary untidiness changes nothing', () => {
  const { json, bin } = splitGlb(limbGlb());
  const gltf = (uri) =>
    `\ufeff${JSON.stringify({ ...json, buffers: [{ uri, byteLength: bin.length }] }, null, 1).replaceAll('\n', '\r\n')}`;

  test.each([
    [{ 'MON MODÈLE.GLB': limbGlb() }],
    [{ 'really a glb.fbx': limbGlb() }],
    [{ 'a.txt': gltf('donn%C3%A9es%20a.bin'), 'données a.bin': bin }],
    [{ 'a.gltf': gltf('données.bin'), ['données.bin'.normalize('NFD')]: bin }],
    [{ 'a.gltf': gltf('.\\Data\\A.bin'), 'data/a.BIN': bin, 'a.bin': 'another' }],
    [{ 'a.gltf': gltf('a.bin'), 'source/buffers/a.bin': bin }],
  ])('%#', async (files) => expect(posed(await openAmong(files))).toEqual(posed(await open(limbGlb()))));

  test('an ASCII FBX with a byte-order mark and CRLF, and its texture in a subfolder', async () => {
    const records = armRecords({ texture: { path: '..\\maps\\Skin.PNG' } });
    const untidy = `\ufeff${new TextDecoder().decode(asciiFbx(records)).replaceAll('\n', '\r\n')}`;
    const doc = await openAmong({ 'ARM.glb': untidy, 'textures/skin.png': PNG });
    expect([posed(doc), doc.model.images.length]).toEqual([posed(await open(binaryFbx(records))), 1]);
  });

  test("a side file is never taken from outside the model's folder", () =>
    expect(openAmong({ 'model/a.gltf': gltf('../a.bin'), 'a.bin': bin })).rejects.toThrow(
      'needs the side file "../a.bin"',
    ));

  test('a model without a skin opens, and says so', async () => {
    const rigid = [
      glb((own) => delete own.nodes[4].skin),
      fbx(({ links }) => links.splice(0, Infinity, ...links.slice(0, 5))),
    ];
    for (const bytes of rigid)
      expect((await open(bytes)).model.notices).toEqual([expect.stringContaining('no skin')]);
  });
});

test.each([
  ['a Blender file', text('BLENDER-v304')],
  ['a Blender file', Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 1, 2), 'packed.blend'],
  ['an old FBX, version 6.1', binaryFbx(armRecords(), 6100)],
  ['an old FBX, version 6.1', asciiFbx(armRecords(), '6.1.0')],
  ['cut short', fbx().subarray(0, 24)],
  ['cut short', fbx().subarray(0, 2000)],
  ['cut short', fbx(undefined, asciiFbx).subarray(0, 2000)],
  ['no mesh and no bone', binaryFbx([])],
  ['never opened', text('; FBX 7.4.0 project file\n}')],
  ['nested more than 128 deep', binaryFbx([nested(200)])],
  ['nested more than 128 deep', asciiFbx([nested(200)])],
  ['nested more than 128 deep', glb((json) => (json.extras = nested(200)))],
  ['cycle', fbx(({ links }) => (links[0][1][2] = 102n))],
  ['vertex index 9', fbx(({ find }) => (find('quad', 'PolygonVertexIndex')[0][1] = 9))],
  ['weighs vertex 70', fbx(({ find }) => (find('cluster', 'Indexes')[0][0] = 70))],
  ['not a finite number', fbx(({ find }) => (find('quad', 'Vertices')[0][1] = NaN), asciiFbx)],
  ['not a finite number', fbx(({ find }) => (find('cluster', 'Weights')[0][0] = Infinity))],
  ['not a finite number', binaryFbx(armRecords({ lower: { 'Lcl Scaling': [1, Infinity, 1] } }))],
  ['more than its bytes can hold', fbx(({ find }) => (find('quad', 'Vertices')[0].claims = 4e9))],
  ['units or axes', binaryFbx(armRecords({ settings: { UpAxis: 0 } }))],
  [
    'the limit is 16384',
    fbx(({ objects }) =>
      objects.push(...Array.from({ length: 16384 }, (_, i) => ['Model', [BigInt(1000 + i), 'a', 'Null']])),
    ),
  ],
  [
    'the limit is 5000000',
    limbGlb({
      change: (json, _, writer) =>
        (writer.json.accessors[json.meshes[0].primitives[0].attributes.POSITION].count = 6e6),
    }),
  ],
])('"%s" is said of a broken file (%#)', async (cause, bytes, name = 'broken.x') => {
  const error = await open(bytes, name).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(new RegExp(`^Cannot open ${name}: .*${cause}`));
});

test('a file over the size limit is refused before it is read', () => {
  expect(() => checkFileSize('huge.fbx', 2 ** 30 + 1)).toThrow('limit of 1 GB');
});

test.each([
  [
    'uses vertex index 999',
    glb(
      (json, store) =>
        (json.meshes[1].primitives[0].indices = store([0, 1, 999], 'SCALAR', { Type: Uint16Array })),
    ),
  ],
  [
    '"Bend" has a value that is not a finite',
    glb(
      (json, store) =>
        (json.animations[0].samplers[0].output = store(
          [
            [0, 0, 0, NaN],
            [0, 0, 0, 1],
          ],
          'VEC4',
        )),
    ),
  ],
  ['"Bend" has a value that is not a finite', fbx(({ find }) => (find('', 'KeyValueFloat')[0][1] = NaN))],
  [
    'too long to sample',
    fbx(({ objects }) => (objects.find(([kind]) => kind === 'AnimationStack')[2][0][2][1][1][4] = 2n ** 62n)),
  ],
])('where the rest is usable it opens, and says that it %s (%#)', async (fault, bytes) => {
  const doc = await open(bytes);
  expect(doc.model.notices).toEqual([expect.stringContaining(fault)]);
  expect([doc.model.vertexCount > 0, posed(doc, 'b', 'default').every(Number.isFinite)]).toEqual([
    true,
    true,
  ]);
});

describe('a mutated file ends in success or in our own error', () => {
  const ODD = [
    null,
    undefined,
    -1,
    0,
    1,
    2,
    7,
    0.5,
    1e9,
    -1e30,
    '',
    'x',
    '__proto__',
    true,
    [],
    {},
    [0],
    [[]],
    [null],
    [1, 2, 3],
  ];
  const pick = (next, list) => list[Math.floor(next() * list.length)];

  function mutateJson(json, next) {
    const copy = structuredClone(json);
    const places = [];
    const walk = (holder) =>
      Object.entries(holder).forEach(([key, value]) => {
        places.push([holder, key]);
        if (typeof value === 'object' && value !== null) walk(value);
      });
    walk(copy);
    const [holder, key] = pick(next, places);
    holder[key] = pick(next, ODD);
    return copy;
  }

  function mutateBytes(bytes, next) {
    const copy = bytes.slice(0, next() < 0.1 ? Math.floor(next() * bytes.length) : undefined);
    for (let count = 1 + Math.floor(3 * next()); count > 0; count--)
      copy[Math.floor(next() * copy.length)] = pick(next, [0, 255, 127, 48 + Math.floor(10 * next())]);
    return copy;
  }

  const mutateGlb = (bytes, next) => {
    const { json, bin } = splitGlb(bytes);
    return next() < 0.25 ? mutateBytes(bytes, next) : joinGlb(mutateJson(json, next), [bin]);
  };

  /** What opens must also pose, save and export. Returns how many did. */
  async function survivors(runs, attempt) {
    let opened = 0;
    for (let seed = 0; seed < runs; seed++) {
      try {
        await attempt(random(seed));
        opened++;
      } catch (error) {
        if (!(error instanceof InputError)) throw new Error(`Seed ${seed}`, { cause: error });
      }
    }
    return opened;
  }

  async function use(bytes) {
    const doc = await open(bytes);
    for (const source of ['bind', 'default', ...doc.clips.keys()]) posed(doc, 'a', source, 0.5);
    exportGlb(doc, { state: 'a', bakeClips: true });
    await open(saveProject(doc)).catch((error) => expect.unreachable(error.message));
  }

  const small = limbGlb({ rings: 2, sides: 3 });
  const chain = { kind: 'chain', name: 'ik', root: 'upper', end: 'hand', goal: [1, 1, 0], goalNode: 'c' };
  const keys = [{ owner: 'constraint', name: 'ik', field: 'blend', keys: [{ time: 0, value: 1 }] }];
  const project = async () =>
    saveProject(
      rigged(await open(small), {
        controls: [{ name: 'c', head: [0, 0, 0] }],
        constraints: [chain],
        keys,
        duration: 0.1,
      }),
    );

  test.each([
    ['GLB', () => small, mutateGlb],
    ['project', project, mutateGlb],
    ['binary FBX', () => binaryFbx(armRecords({ shape: true })), mutateBytes],
    ['ASCII FBX', () => asciiFbx(armRecords({ shape: true })), mutateBytes],
  ])('%s', async (_, make, mutate) => {
    const bytes = await make();
    const opened = await survivors(700, (next) => use(mutate(bytes, next)));
    expect([opened > 20, opened < 680]).toEqual([true, true]);
  });

  test('rig file', async () => {
    const doc = addBody('body')(await openPath(BUILT_IN_PATH));
    const json = JSON.parse(writeRigFile({ ...doc.rig, bones: new Map(), keys: doc.rig.keys.slice(0, 1) }));
    const opened = await survivors(700, (next) => {
      const rig = readRigFile('a.rig.json', text(JSON.stringify(mutateJson(json, next))), doc);
      expect(matrices({ ...doc, rig }, { source: 0, time: 0.3 }).every(Number.isFinite)).toBe(true);
    });
    expect([opened > 20, opened < 680]).toEqual([true, true]);
  });
});

test('of side files with one name, the one nearest to the model is taken', () => {
  const paths = ['pack/A/maps/skin.png', 'pack/B/maps/Skin.png', 'skin.png'];
  expect(['pack/A/', 'pack/B/'].map((folder) => matchSideFile(paths, folder, 'skin.png'))).toEqual(
    paths.slice(0, 2),
  );
});
