import { describe, expect, test } from 'vitest';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { joinGlb, splitGlb } from '../src/formats/gltf/glb.ts';
import { openFile } from '../src/formats/open.ts';
import { bonesOf } from '../src/model/skeleton/bones.ts';
import { InputError } from '../src/model/input-error.ts';
import { glbOf, limbGlb, open, primitiveOf, translation, turnAbout } from './support/gltf.ts';
import { gap, posed } from './support/measure.ts';
import { values } from './support/scenes.ts';

const TRIANGLE = {
  positions: [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ],
  indices: [0, 1, 2],
};
const text = (string) => new TextEncoder().encode(string);

const triangleGlb = (bones, influences, more = () => ({})) =>
  glbOf((store) => ({
    nodes: [...Array.from({ length: bones }, (_, i) => ({ name: `b${i}` })), { mesh: 0, skin: 0 }],
    skins: [{ joints: [...Array(bones).keys()] }],
    meshes: [{ primitives: [primitiveOf(store, TRIANGLE, () => influences)] }],
    ...more(store),
  }));

const clipOf = (store, path, type, rows, interpolation, times = [0, 2]) => ({
  animations: [
    {
      samplers: [{ input: store(times, 'SCALAR'), output: store(rows, type), interpolation }],
      channels: [{ sampler: 0, target: { node: 0, path } }],
    },
  ],
});

test('all of 17 sets of influences are read, raw', async () => {
  const doc = await open(
    triangleGlb(
      68,
      Array.from({ length: 68 }, (_, joint) => [joint, (joint + 1) / 64]),
    ),
  );
  expect([...doc.maps.keys()].map((name) => values(doc, name)[0])).toEqual(
    Array.from({ length: 68 }, (_, i) => (i + 1) / 64),
  );
});

test('a joint that a vertex names twice gets the sum', async () => {
  expect(
    values(
      await open(
        triangleGlb(1, [
          [0, 0.25],
          [0, 0.5],
        ]),
      ),
      'b0',
    ),
  ).toEqual([0.75, 0.75, 0.75]);
});

test('unnamed and repeated nodes are named in file order', async () => {
  const doc = await open(glbOf(() => ({ nodes: [{ name: 'arm' }, { name: 'arm', children: [0, 2] }, {}] })));
  expect(doc.model.skeleton.names).toEqual(['arm#2', 'arm', 'node_2']);
});

test.each([
  [
    'STEP',
    [
      [0, 0, 0],
      [4, 0, 0],
    ],
    0,
  ],
  [
    'LINEAR',
    [
      [0, 0, 0],
      [4, 0, 0],
    ],
    1,
  ],
  [
    'CUBICSPLINE',
    [
      [0, 0, 0],
      [0, 0, 0],
      [1, 0, 0],
      [0, 0, 0],
      [4, 0, 0],
      [0, 0, 0],
    ],
    0.90625,
  ],
])('%s keys', async (interpolation, rows, x) => {
  const doc = await open(
    triangleGlb(1, [[0, 1]], (store) => clipOf(store, 'translation', 'VEC3', rows, interpolation)),
  );
  expect(posed(doc, 'b', 0, 0.5)[0]).toBeCloseTo(x, 9);
});

test('rotations slerp the short way, in a clip that starts before 0', async () => {
  const rows = [turnAbout([0, 0, 1], 0), turnAbout([0, 0, 1], 120).map((part) => -part)];
  const doc = await open(
    triangleGlb(1, [[0, 1]], (store) => clipOf(store, 'rotation', 'VEC4', rows, 'LINEAR', [-1, 3])),
  );
  expect(doc.clips[0]).toMatchObject({ start: -1, end: 3 });
  expect(gap(posed(doc, 'b', 0, 0).slice(3, 5), [Math.sqrt(0.75), 0.5])).toBeLessThan(1e-6);
});

test('morph targets apply before skinning', async () => {
  const change = (json, store) => {
    const [primitive] = json.meshes[1].primitives;
    primitive.targets = [
      {
        POSITION: store(
          Array.from({ length: 18 }, () => [0, 1, 0]),
          'VEC3',
        ),
      },
    ];
    json.meshes[1].weights = [0.5];
  };
  const [plain, morphed] = await Promise.all([limbGlb(), limbGlb({ change })].map((bytes) => open(bytes)));
  expect(posed(morphed)[0] - posed(plain)[0]).toBeCloseTo(-0.5, 6);
});

test('the bind pose comes from the inverse binds, whatever pose the nodes are in', async () => {
  const doc = await open(limbGlb({ change: (json) => (json.nodes[2].rotation = turnAbout([0, 0, 1], 90)) }));
  const handAt = (source) => poseAt(doc, { source, time: 0 }).world[3].slice(12, 15);
  expect(gap(handAt('default'), [-1, 1, 0])).toBeLessThan(1e-6);
  expect(gap(handAt('bind'), [0, 2, 0])).toBeLessThan(1e-6);
  expect(gap(bonesOf(doc).byName.get('lower').tail, [0, 2, 0])).toBeLessThan(1e-6);
});

test('a scale hidden in the inverse binds reaches the mesh at rest', async () => {
  const hidden = (y) => translation(0, y, 0).map((value, i) => (i < 12 ? value / 100 : value));
  const change = (json, store) =>
    (json.skins[0].inverseBindMatrices = store([0, -1, -2].map(hidden), 'MAT4'));
  const doc = await open(limbGlb({ change, weights: () => [[0, 0.5]] }));
  expect(gap(posed(doc, 'c', 'default'), posed(doc, 'b', 'default'))).toBeLessThan(1e-9);
});

describe('side files', () => {
  const { json, bin } = splitGlb(limbGlb());
  const gltf = (uri, more) =>
    text(`\ufeff${JSON.stringify({ ...json, buffers: [{ uri, byteLength: bin.length }], ...more })}`);

  test('are read by their decoded path, and packed into the source', async () => {
    const doc = await openFile('a.gltf', gltf('my%20data\\a.bin'), {
      readSide: async (path) => (path === 'my data/a.bin' ? bin : undefined),
    });
    expect(posed(await open(doc.source))).toEqual(posed(await open(limbGlb())));
  });

  test('are asked for by name', () =>
    expect(open(gltf('a.bin'))).rejects.toThrow('needs the side file "a.bin"'));

  test.each(['https://example.com/a.bin', '//example.com/a.bin', '/etc/a.bin', 'C:\\a.bin'])(
    'are never fetched from %s',
    async (uri) => {
      await expect(openFile('a.gltf', gltf(uri), { readSide: async () => bin })).rejects.toThrow(
        'fetches nothing',
      );
    },
  );

  test('a missing texture and an unknown extension are notices', async () => {
    const { model } = await open(
      gltf(`data:application/octet-stream;base64,${Buffer.from(bin).toString('base64')}`, {
        images: [{ uri: 'fur.png' }],
        textures: [{ source: 0 }],
        materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
        extensionsUsed: ['ACME_glow'],
        extensionsRequired: ['ACME_glow'],
      }),
    );
    expect(model.notices).toEqual([
      expect.stringContaining('ACME_glow'),
      expect.stringContaining('"fur.png"'),
    ]);
  });
});

const broken = (change) => {
  const { json, bin } = splitGlb(limbGlb());
  change(json);
  return joinGlb(json, [bin]);
};

test.each([
  ['empty', new Uint8Array()],
  ['not a glTF', text('hello')],
  ['Git LFS pointer', text('version https://git-lfs.github.com/spec/v1')],
  ['glTF 1.0', text('{"asset": {"version": "1.0"}}')],
  ['JSON is damaged', text('{"asset": ')],
  ['cut short', limbGlb().subarray(0, 5000)],
  ['cycle', broken((json) => (json.nodes[5].children = [0]))],
  ['node 99', broken((json) => (json.skins[0].joints[0] = 99))],
  ['more than its bytes can hold', broken((json) => (json.accessors[0].count = 4e6))],
  ['the limit is 16384', broken((json) => json.nodes.push(...Array.from({ length: 16384 }, () => ({}))))],
  ['weighted to joint 7', limbGlb({ weights: () => [[7, 1]] })],
  ['not a finite number', limbGlb({ weights: () => [[0, NaN]] })],
  [
    'vertex index 9',
    glbOf((store) => ({
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [primitiveOf(store, { ...TRIANGLE, indices: [0, 1, 9] })] }],
    })),
  ],
])('a refusal names the file and says "%s"', async (cause, bytes) => {
  const error = await open(bytes, 'hero.glb').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(new RegExp(`^Cannot open hero.glb: .*${cause}`));
});
