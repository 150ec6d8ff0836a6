// Each documented limit is counted, and its message names it.
import { describe, expect, test } from 'vitest';
import { bakeClips } from '../src/evaluate/bake-clips.ts';
import { convertFbx } from '../src/formats/fbx/convert.ts';
import { Budgets } from '../src/formats/fbx/limits.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { openFile } from '../src/formats/open.ts';
import { withJson } from './support/compression.ts';
import { addCurves, armRecords, binaryFbx, KEY } from './support/fbx.ts';
import { glbOf, limbGlb, open } from './support/gltf.ts';
import { chainDocument, rigged } from './support/posing.ts';

const copies = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe('FBX', () => {
  const arm = (change) => binaryFbx(armRecords({ shape: true, change }));
  /** The arm's take, made to last through three keys that are `gap` seconds apart, on a curve. */
  const curving = (gap) =>
    arm((tools) => {
      tools.objects.find(([kind]) => kind === 'AnimationStack')[2] = [];
      const keys = [0, 1, 2].map((i) => [i * gap, 10 * (i % 2)]);
      addCurves(tools, tools.ids.layer, tools.ids.upper, 'Lcl Translation', {
        'd|X': { keys, flags: KEY.auto },
      });
    });
  const convertAfter = (budget, spent, gap = 3) => {
    const budgets = new Budgets();
    budgets[budget].spend(spent);
    return convertFbx(curving(gap), {}, budgets);
  };

  test.each([
    ['fields', 20e6, '20 million records and fields'],
    ['unpackedBytes', 2 ** 31, '2 GB'],
    ['connections', 20e6, '20 million connections'],
    ['corners', 30e6, '30 million polygon corners'],
    ['weights', 25e6, '25 million skin weights'],
    ['shapeOffsets', 50e6, '50 million blend-shape offsets'],
    ['morphTargets', 1e6, '1 million morph targets'],
  ])('a file is refused once its %s are spent', (budget, limit, words) =>
    expect(convertAfter(budget, limit)).rejects.toThrow(`limit of ${words}`),
  );

  test.each([
    ['clipNumbers', 200e6, '200 million numbers for clips'],
    ['addedSamples', 4e6, '4 million samples between keys'],
  ])('a clip is left out once the %s are spent', async (budget, limit, words) => {
    const { source, notices } = await convertAfter(budget, limit);
    expect([splitGlb(source).json.animations, notices]).toEqual([
      undefined,
      [expect.stringContaining(words)],
    ]);
  });

  test('samples between near keys, as in a large library of clips, are not counted', async () => {
    const { source, notices } = await convertAfter('addedSamples', 4e6, 1.5);
    expect([splitGlb(source).json.animations.length, notices]).toEqual([1, []]);
  });

  test('a curve of too many keys loses its clip', async () => {
    const doc = await open(arm(({ find }) => (find('', 'KeyTime')[0] = new BigInt64Array(4_000_001))));
    expect(doc.model.notices).toEqual([expect.stringContaining('4000001 keys, and the limit is 4000000')]);
  });

  test('a polygon has at most 10,000 corners', () => {
    const corners = new Int32Array(10_001).fill(-1, -1);
    return expect(open(arm(({ find }) => (find('quad', 'PolygonVertexIndex')[0] = corners)))).rejects.toThrow(
      'more than 10000 corners',
    );
  });

  test('UV sets after the eighth are left out', async () => {
    const change = ({ objects }) => {
      const [, , records] = objects.find(([kind]) => kind === 'Geometry');
      const [kind, , uvs] = records.find(([name]) => name === 'LayerElementUV');
      records.push(...copies(8, (i) => [kind, [i + 1], uvs]));
    };
    const { model, source } = await open(arm(change));
    const names = Object.keys(splitGlb(source).json.meshes[0].primitives[0].attributes);
    expect(names.filter((name) => name.startsWith('TEXCOORD'))).toHaveLength(8);
    expect(model.notices).toEqual([expect.stringContaining('first 8 UV sets')]);
  });

  test('an ASCII file has at most 500 MB', () => {
    const bytes = new Uint8Array(501 * 2 ** 20);
    bytes.set(Buffer.from('; FBX 7.4.0 project file\n'));
    return expect(open(bytes)).rejects.toThrow('limit of 500 MB');
  });
});

describe('glTF', () => {
  /** 1,000 nodes show one mesh of 1,000 vertices. `more` gets an accessor of ones for each type, and adds to the primitive. */
  const crowd = (more) =>
    glbOf((store) => {
      const ones = (type, size) =>
        store(
          copies(1000 * size, () => 1),
          type,
        );
      const [VEC3, VEC4] = [ones('VEC3', 3), ones('VEC4', 4)];
      const { attributes, targets } = more({ VEC3, VEC4 });
      return {
        scenes: [{ nodes: copies(1000, (i) => i) }],
        nodes: copies(1000, () => ({ mesh: 0, skin: 0 })),
        skins: [{ joints: [0, 1] }],
        meshes: [{ primitives: [{ attributes: { POSITION: VEC3, ...attributes }, targets }] }],
      };
    });

  test('joint weights are counted for each node', () => {
    const sets = (VEC4) => copies(51, (i) => [`JOINTS_${i}`, `WEIGHTS_${i}`].map((name) => [name, VEC4]));
    const bytes = crowd(({ VEC4 }) => ({ attributes: Object.fromEntries(sets(VEC4).flat()) }));
    return expect(open(bytes)).rejects.toThrow('204000000 joint weights, and the limit is 200000000');
  });

  test('morph offsets are counted for each node', () => {
    const bytes = crowd(({ VEC3 }) => ({ targets: copies(101, () => ({ POSITION: VEC3 })) }));
    return expect(open(bytes)).rejects.toThrow('101000000 morph offsets, and the limit is 100000000');
  });

  test('side files count towards the size', () => {
    const bytes = withJson(limbGlb(), (json) => (json.images = [{ uri: 'a.png' }]));
    return expect(
      openFile('a.glb', bytes, { readSide: async () => new Uint8Array(2 ** 30) }),
    ).rejects.toThrow('with its side files it is larger than the limit of 1 GB');
  });
});

test('baking stops at 512 MB of keys', () => {
  const joints = copies(100, (i) => [0, i, 0]);
  const doc = chainDocument(joints, { clips: [{ name: 'Long', start: 0, end: 7000, tracks: [] }] });
  const keys = joints.map((_, i) => ({
    clip: 'Long',
    owner: 'bone',
    name: `j${i}`,
    field: 'rotation',
    keys: [{ time: 0, value: [5, 0, 0] }],
  }));
  expect(() => bakeClips(rigged(doc, { keys }))).toThrow('512 MB');
});
