// Files that are rare or slightly wrong, but that other programs show.
import { describe, expect, test } from 'vitest';
import { unposed } from '../src/evaluate/evaluate.ts';
import { exportGlb } from '../src/formats/export.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { openFile } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { addSparse, MESHOPT, withJson, withMeshopt } from './support/compression.ts';
import { elbowWeights, glbOf, limbGlb, open, tube } from './support/gltf.ts';
import { gap, posed, validatorErrors } from './support/measure.ts';
import { rigged } from './support/posing.ts';

const limb = await open(limbGlb());

async function expectKept(doc, like = limb) {
  const exported = exportGlb(doc, { state: 'b' }).bytes;
  for (const one of [doc, await open(saveProject(doc)), await open(exported)])
    expect(gap(posed(one), posed(like))).toBeLessThan(1e-6);
  expect(await validatorErrors(exported)).toEqual([]);
}

test.each([
  ['VEC2', 2],
  ['VEC3', 3],
])('weights stored as %s open with a notice, and export as valid glTF', async (type, width) => {
  const change = (json, store) =>
    json.meshes[0].primitives.forEach(({ attributes }, from) => {
      const lists = tube({ from, to: from + 1, rings: 11 }).positions.map(elbowWeights);
      const column = (k) => lists.map((list) => Array.from({ length: width }, (_, i) => list[i]?.[k] ?? 0));
      attributes.JOINTS_0 = store(column(0), type, { Type: Uint16Array });
      attributes.WEIGHTS_0 = store(column(1), type);
    });
  const doc = await open(limbGlb({ change }));
  expect(doc.model.notices).toEqual([expect.stringContaining('fewer than four')]);
  await expectKept(doc);
});

test('interleaved attributes, and sparse values over stored ones, are read', async () => {
  const doc = await open(
    glbOf((_, writer) => {
      const bufferView = writer.addView(Float32Array.of(9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9));
      writer.json.bufferViews[bufferView].byteStride = 16;
      writer.json.accessors = [];
      const POSITION = addSparse(writer, 3, [1], [-1, -2, -3], { bufferView, byteOffset: 4 });
      return { nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes: { POSITION } }] }] };
    }),
  );
  expect(doc.model.parts[0].positions).toEqual(Float32Array.of(1, 2, 3, -1, -2, -3, 7, 8, 9));
});

describe('a meshopt file', async () => {
  const { json, files } = await withMeshopt(limbGlb());
  const openWithout = (missing) =>
    openFile('a.gltf', new TextEncoder().encode(JSON.stringify(json)), {
      readSide: async (path) => (path === missing ? undefined : files[path]),
    });

  test('opens without its fallback buffer, and then requires the decoder', async () => {
    const doc = await openWithout('fallback.bin');
    expect(splitGlb(doc.source).json.extensionsRequired).toEqual([MESHOPT]);
    await expectKept(doc);
  });

  test('never marks the merged buffer as a fallback', async () => {
    const doc = await openWithout();
    expect(splitGlb(doc.source).json.buffers).toEqual([{ byteLength: expect.any(Number) }]);
    await expectKept(doc);
  });

  test('still needs the buffer that holds its data', () =>
    expect(openWithout('data.bin')).rejects.toThrow('needs the side file "data.bin"'));
});

describe('KHR_animation_pointer', () => {
  const POINTER = 'KHR_animation_pointer';
  const pointing = (pointer) => ({ path: 'pointer', extensions: { [POINTER]: { pointer } } });
  const bytes = withJson(limbGlb(), (json) => {
    json.extensionsUsed = [POINTER];
    json.animations[0].channels[0].target = pointing('/nodes/2/rotation');
  });

  test('plays on a node as a plain track does, and is kept', async () => {
    const doc = await open(bytes);
    expect([doc.clips, doc.model.notices]).toEqual([limb.clips, []]);
    await expectKept(doc);
  });

  test('gives way to a baked track', async () => {
    const doc = rigged(await open(bytes), { pose: { lower: { rotation: [30, 0, 0] } } });
    const baked = exportGlb(doc, { state: 'b', bakeClips: true }).bytes;
    expect(splitGlb(baked).json.animations[0].channels.map(({ target }) => target)).toEqual([
      { node: 2, path: 'rotation' },
    ]);
    expect(gap(posed(unposed(await open(baked))), posed(doc))).toBeLessThan(1e-6);
  });

  test.each([
    ['/nodes/0/weights', [0, 0, 1, 2], [0, 1, 2], 0],
    ['/nodes/0/weights/1', [0, 2], [0, 0, 2], 0],
    ['/materials/0/alphaCutoff', [0, 1], [0, 0, 0], 1],
  ])('%s moves just what it names', async (pointer, values, position, notices) => {
    const doc = await open(
      glbOf((store, writer) => {
        const POSITION = store(
          [
            [0, 0, 0],
            [1, 0, 0],
            [0, 1, 0],
          ],
          'VEC3',
        );
        const targets = [
          [0, 1, 0],
          [0, 0, 1],
        ].map((offset) => ({ POSITION: addSparse(writer, 3, [0], offset) }));
        const samplers = [{ input: store([0, 1], 'SCALAR'), output: store(values, 'SCALAR') }];
        return {
          nodes: [{ mesh: 0 }],
          meshes: [{ primitives: [{ attributes: { POSITION }, targets }] }],
          animations: [{ samplers, channels: [{ sampler: 0, target: pointing(pointer) }] }],
        };
      }),
    );
    expect(Array.from(posed(doc).slice(0, 3))).toEqual(position);
    expect(doc.model.notices.filter((notice) => notice.includes('not played'))).toHaveLength(notices);
  });
});

describe('a file that was filled with zeros', () => {
  test.each([0, 12, 20])('from byte %s is said to be so', (from) =>
    expect(open(limbGlb().fill(0, from))).rejects.toThrow('Cannot open test.glb: it holds zeros'),
  );

  test('after its JSON opens, and says why nothing shows', async () => {
    const bytes = limbGlb();
    splitGlb(bytes).bin.fill(0);
    expect((await open(bytes)).model.notices).toContainEqual(
      expect.stringContaining('Every vertex is at the origin'),
    );
  });
});
