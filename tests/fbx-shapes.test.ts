import { describe, expect, test } from 'vitest';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { addCurves, armRecords, asciiFbx, binaryFbx, doubles, properties, wholes } from './support/fbx.ts';
import { open } from './support/gltf.ts';
import { posed } from './support/measure.ts';

const FROM_BLENDER = ['FBXHeaderExtension', [], [['Creator', ['Blender (stable FBX IO) - 4.4.1']]]];

/** How far the shapes lift each corner of the flat quad, in centimetres, from the least to the most. */
const lifts = (doc, ...pose) =>
  Array.from(posed(doc, 'b', ...pose))
    .filter((_, i) => i % 3 === 2)
    .map((z) => Math.round(1e4 * z) / 100 + 0)
    .sort((a, b) => a - b);
const lifting = (points, by) => [
  wholes('Indexes', points),
  doubles(
    'Vertices',
    points.flatMap(() => [0, 0, by]),
  ),
];

/** A channel at 100%. */
const channel = (fullWeights, ...shapes) =>
  armRecords({
    change: ({ add, ids }) => {
      const deformer = add('Deformer', 'shapes', 'BlendShape', [], ids.geometry);
      const records = [['DeformPercent', [100]], doubles('FullWeights', fullWeights)];
      const id = add('Deformer', 'lift', 'BlendShapeChannel', records, deformer);
      for (const shape of shapes) add('Geometry', 'lift', 'Shape', shape, id);
    },
  });

describe.each([
  ['binary', binaryFbx, 7100],
  ['ASCII', asciiFbx, '7.1.0'],
])('%s', (_, write, oldVersion) => {
  test.each([
    ['one for each vertex scale its offset', channel([0, 25, 100], lifting([0, 1, 3], 20)), [0, 0, 5, 20]],
    [
      "do so for Blender's shape of one vertex",
      [FROM_BLENDER, ...channel([25], lifting([3], 20))],
      [0, 0, 0, 5],
    ],
    [
      'one for each shape pick the full shape',
      channel([100, 50], lifting([0, 1], 20), lifting([0, 1], 3)),
      [0, 0, 20, 20],
    ],
  ])('full weights: %s', async (_, records, expected) => {
    expect(lifts(await open(write(records)), 'default', 0)).toEqual(expected);
  });

  test.each(['geometry', 'model'])(
    "a shape inside FBX 7.1's geometry has its default, and its curve from the %s",
    async (owner) => {
      const change = (tools) => {
        const geometry = tools.objects.find(([kind]) => kind === 'Geometry');
        geometry[2].push(properties({ lift: 25 }), ['Shape', ['lift'], lifting([3], 20)]);
        addCurves(tools, tools.ids.layer, tools.ids[owner], 'lift', {
          'd|lift': {
            keys: [
              [2, 0],
              [3, 100],
            ],
          },
        });
      };
      const doc = await open(write(armRecords({ change }), oldVersion));
      expect([lifts(doc, 'default', 0), lifts(doc, 0, 0.5)]).toEqual([
        [0, 0, 0, 5],
        [0, 0, 0, 10],
      ]);
    },
  );

  test('a vertex cache gets a notice', async () => {
    const change = ({ add, ids }) => add('Deformer', 'cloth', 'VertexCacheDeformer', [], ids.geometry);
    expect((await open(write(armRecords({ change })))).model.notices).toEqual([
      '"skin" is animated by a vertex cache, which is left out.',
    ]);
  });
});

test('a shape reaches the GLB as a sparse accessor of only the vertices that move', async () => {
  const { json } = splitGlb((await open(binaryFbx(channel([0, 25, 100], lifting([0, 1, 3], 20))))).source);
  const { bufferView, count, sparse } = json.accessors[json.meshes[0].primitives[0].targets[0].POSITION];
  expect([bufferView, count, sparse.count]).toEqual([undefined, 4, 2]);
});
