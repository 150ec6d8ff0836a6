import { describe, expect, test } from 'vitest';
import { Editor } from '../src/editor/editor.ts';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { blendShapesOf } from '../src/model/mesh/blend-shapes.ts';
import { InputError } from '../src/model/input-error.ts';
import { samplePoints } from '../src/viewport/framing.ts';
import { Poses } from '../src/evaluate/poses.ts';
import { shapedLimbGlb } from './support/face.ts';
import { armRecords, binaryFbx, doubles, wholes } from './support/fbx.ts';
import { limbGlb, open } from './support/gltf.ts';

const listed = (doc) => [...blendShapesOf(doc.model).values()].map(({ group, name }) => `${group}: ${name}`);
const listOf = async (options) => listed(await open(shapedLimbGlb(options)));

/** The ring's blink, then the skin's smile and blink. */
const weightsOf = ({ doc, playhead }) => [...poseAt(doc.value, playhead.moment).morphWeights];

describe('names', () => {
  test('meshes that share a name share a slider', async () => {
    expect(await listOf()).toEqual(['ring, skin: blink', 'skin: smile']);
    expect(listed(await open(limbGlb()))).toEqual([]);
  });

  test('a target with no name, a repeated one or a placeholder gets a slider of its own', async () => {
    expect(await listOf({ skin: ['0', 'a', 'a', null, 7], ring: ['0'] })).toEqual([
      'ring: ring 1',
      ...['skin 1', 'a', 'a#2', 'skin 4', 'skin 5'].map((name) => `skin: ${name}`),
    ]);
  });

  test("a prefix that all of a mesh's many shapes have is left off", async () => {
    const skin = ['blink', 'blow', 'blush', 'bleat', 'blare'].map((name) => `shapes1.${name}`);
    const { model } = await open(shapedLimbGlb({ skin, ring: ['eye_left', 'eye_right'] }));
    const shortNames = [...blendShapesOf(model).values()].map(({ shortName }) => shortName);
    expect(shortNames.slice(0, 4)).toEqual(['eye_left', 'eye_right', 'blink', 'blow']);
  });

  test("an FBX's channels give the names", async () => {
    const change = ({ add, ids }) => {
      const deformer = add('Deformer', 'shapes', 'BlendShape', [], ids.geometry);
      const channel = add('Deformer', 'grin', 'BlendShapeChannel', [], deformer);
      add('Geometry', 'lift', 'Shape', [wholes('Indexes', [0]), doubles('Vertices', [0, 1, 0])], channel);
    };
    expect(listed(await open(binaryFbx(armRecords({ change }))))).toEqual(['skin: grin']);
  });

  test('a primitive may hold the names, as in VRM 0', async () => {
    const change = ({ meshes: [skin, ring] }) => {
      skin.extras = { targetNames: ['0', '1'] };
      skin.primitives[1].extras = { targetNames: ['A', 'O', 'one too many'] };
      ring.extras = { targetNames: 'no list' };
    };
    expect(await listOf({ change })).toEqual(['ring: ring 1', 'skin: A', 'skin: O']);
  });
});

const NONSENSE = [
  null,
  {},
  { mesh: 9, node: 99, index: 0, weight: 1 },
  { mesh: 0, node: 4, index: 5, weight: 1 },
];

test.each([
  [
    'VRM',
    {
      blendShapeMaster: {
        blendShapeGroups: [
          null,
          { name: 'Neutral', binds: NONSENSE },
          { presetName: 'joy', binds: [{ mesh: 0, index: 0, weight: 50 }, ...NONSENSE] },
        ],
      },
    },
  ],
  [
    'VRMC_vrm',
    {
      expressions: {
        preset: { joy: { morphTargetBinds: [{ node: 4, index: 0, weight: 0.5 }, ...NONSENSE] }, neutral: {} },
        custom: { broken: null },
      },
    },
  ],
])('an expression of %s moves its targets, and adds to their own sliders', async (name, extension) => {
  const change = (json) => (json.extensions = { [name]: extension });
  const editor = new Editor(await open(shapedLimbGlb({ change })));
  expect(listed(editor.doc.value)).toEqual(['Expressions: joy', 'ring, skin: blink', 'skin: smile']);
  editor.playhead.shapes.set('expression joy', 1);
  expect(weightsOf(editor)).toEqual([0, 0.5, 0]);
  editor.playhead.shapes.set('target smile', 0.25);
  expect(weightsOf(editor)).toEqual([0, 0.75, 0]);
});

describe('a slider', () => {
  test("takes the place of the clip's track until it is reset, and leaves the document alone", async () => {
    const doc = await open(shapedLimbGlb());
    const editor = new Editor(doc);
    const { playhead } = editor;
    playhead.choose(1);
    playhead.seek(0.5);
    playhead.shapes.set('target blink', 1);
    expect(weightsOf(editor)).toEqual([1, 0.5, 1]);
    playhead.shapes.set('target smile', 0);
    expect(weightsOf(editor)).toEqual([1, 0, 1]);
    playhead.shapes.reset('target smile');
    expect(weightsOf(editor)).toEqual([1, 0.5, 1]);
    expect(() => playhead.shapes.set('target smile', 1e9)).toThrow(InputError);
    expect(editor.doc.value).toBe(doc);
    playhead.shapes.resetAll();
    expect(weightsOf(editor)).toEqual([0, 0.5, 0]);
  });

  test('follows its name through a reload, and ends with its character', async () => {
    const doc = await open(shapedLimbGlb());
    const editor = new Editor(doc);
    editor.playhead.shapes.set('target smile', 1);
    editor.playhead.shapes.set('target blink', 1);
    const newer = await open(shapedLimbGlb({ skin: ['frown', 'smile'], ring: ['pout'] }));
    editor.apply('Reload', () => ({ ...newer, model: { ...newer.model, identity: doc.model.identity } }));
    expect(weightsOf(editor)).toEqual([0, 0, 1]);
    expect(editor.playhead.shapes.values.value.size).toBe(1);
    editor.open(await open(shapedLimbGlb()));
    expect(editor.playhead.moment.shapes).toBeUndefined();
  });

  test('reaches framing, and the pose of every pane', async () => {
    const doc = await open(shapedLimbGlb());
    const moment = { source: 0, time: 0, shapes: new Map([['target blink', 1]]) };
    const xOf = (at) => samplePoints(doc, at, ['b'], false, [doc.model.vertexCount - 1])[0][0];
    expect(xOf(moment) - xOf({ source: 0, time: 0 })).toBeCloseTo(1);

    const poses = new Poses();
    poses.evaluate(doc, moment);
    const other = await open(shapedLimbGlb({ skin: ['blink', 'smile'] }));
    expect([...poses.poseOf(doc).morphWeights]).toEqual([1, 0, 1]);
    expect([...poses.poseOf(other).morphWeights]).toEqual([1, 1, 0]);
  });
});
