// A pane that shows a file as an engine reads it is held to that engine.
import { describe, expect, test } from 'vitest';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { exportGlb } from '../src/formats/export.ts';
import { saveProject } from '../src/formats/project.ts';
import { EngineMaps } from '../src/weights/engine-maps.ts';
import { exportRulesFor, fileRulesFor } from '../src/weights/engine-weights.ts';
import { ENGINE_NAMES } from '../src/weights/engines.ts';
import { engineReader } from '../src/weights/file-weights.ts';
import { engineSkinning } from '../src/weights/pane.ts';
import { skinPane } from '../src/weights/skin.ts';
import { compressWithDraco } from './support/draco.ts';
import { ENGINES, gapInEngine } from './support/engines.ts';
import { elbowWeights, limbGlb, open } from './support/gltf.ts';
import { gap, posed } from './support/measure.ts';
import { smearedGlb } from './support/smeared.ts';

const BENT = { source: 0, time: 1 };
const [THREE, BABYLON] = ENGINES;
const asFile = (name) => ({ ...fileRulesFor(name), state: 'b' });
const shown = (doc, settings) => skinPane({ ...engineSkinning(settings), doc }, poseAt(doc, BENT)).positions;
const inJointOrder = (influences) => smearedGlb({ bones: 12, influences, order: (a, b) => a[0] - b[0] });

describe.each([
  ['three', THREE],
  ['babylon', BABYLON],
])('%s', (name, library) => {
  test.each([8, 12])('reads %i influences as the library does', async (influences) => {
    const bytes = inJointOrder(influences);
    const doc = await open(bytes);
    expect(await gapInEngine(library, bytes, doc, asFile(name), BENT)).toBeLessThan(1e-5);
  });

  test('reads a Draco file as the library does', async () => {
    const bytes = await compressWithDraco(inJointOrder(8));
    expect(await gapInEngine(library, bytes, await open(bytes), asFile(name), BENT)).toBeLessThan(1e-5);
  });

  test('shows an export as the library does', async () => {
    const doc = await open(inJointOrder(12));
    const settings = { ...exportRulesFor(name), state: 'b' };
    expect(await gapInEngine(library, exportGlb(doc, settings).bytes, doc, settings, BENT)).toBeLessThan(
      1e-5,
    );
  });
});

test('three.js gives a vertex without weight to the joint in its first slot', async () => {
  const bytes = limbGlb({ weights: ([, y]) => [[1, y > 1.5 ? 0 : 0.5]] });
  expect(await gapInEngine(THREE, bytes, await open(bytes), asFile('three'), BENT)).toBeLessThan(1e-5);
});

test('an export puts the strongest first, though nothing was changed', async () => {
  const doc = await open(inJointOrder(12));
  const strongestFour = shown(doc, { state: 'b', maxInfluences: 4 });
  const exported = await open(exportGlb(doc, { state: 'b' }).bytes);
  expect(gap(shown(doc, asFile('three')), strongestFour)).toBeGreaterThan(0.1);
  expect(gap(shown(exported, asFile('three')), strongestFour)).toBeLessThan(1e-5);
});

test('each engine keeps, rounds and cuts off in its own way', async () => {
  const doc = await open(
    limbGlb({
      weights: () => [
        [0, 0.0004],
        [1, 0.3],
        [1, 0.1],
        [0, 0],
        [2, 0.5996],
      ],
    }),
  );
  const read = (name) =>
    engineReader(doc, asFile(name))
      .read(30)
      .map(({ weight }) => weight);
  expect(read('gltfast')).toEqual([0.4 / 0.4004, 0.0004 / 0.4004].map((one) => expect.closeTo(one, 6)));
  expect(read('unity')).toEqual([0.5996 / 0.9996, 0.4 / 0.9996].map((one) => expect.closeTo(one, 6)));
  expect(read('unreal')).toEqual([153 / 255, 102 / 255].map((one) => expect.closeTo(one, 6)));
  expect(read('godot')).toEqual([39294, 19660 + 6553, 26].map((units) => expect.closeTo(units / 65535, 9)));
});

test.each(ENGINE_NAMES.filter((name) => name !== 'godot'))(
  'the maps that the GPU gets for %s skin as its pane does',
  async (name) => {
    const doc = await open(inJointOrder(12));
    const maps = new EngineMaps(doc);
    maps.sync(doc, asFile(name));
    expect(gap(posed(maps.doc, 'c'), shown(doc, asFile(name)))).toBeLessThan(1e-6);
  },
);

test('an engine reads the weights that were saved into a project, and not those of its source', async () => {
  const doc = await open(limbGlb());
  const painted = await open(limbGlb({ weights: ([x, y]) => elbowWeights([x, y - 0.3]) }));
  const project = await open(saveProject({ ...doc, maps: painted.maps }));
  expect(gap(posed(doc), posed(painted))).toBeGreaterThan(0.01);
  expect(gap(shown(project, asFile('three')), posed(painted))).toBeLessThan(1e-6);
});
