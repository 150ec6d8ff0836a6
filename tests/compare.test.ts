// Two files of one character, matched and posed together.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureDifference } from '../src/checks/compare/difference.ts';
import { countUnmatched, describeUnmatched, matchNames } from '../src/checks/compare/match-names.ts';
import { matchVertices } from '../src/checks/compare/match-vertices.ts';
import { momentsOf } from '../src/checks/search/scope.ts';
import { openPath } from '../src/cli/files.ts';
import { exportGlb } from '../src/formats/export.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { plainPane } from '../src/weights/pane.ts';
import { compressWithDraco } from './support/draco.ts';
import { elbowWeights, limbGlb, open, primitiveOf, translation, tube, turnAbout } from './support/gltf.ts';
import { gap, posed } from './support/measure.ts';
import { corpusPath, hasShared } from './support/shared.ts';
import { smearedGlb } from './support/smeared.ts';

const CLIPS = { clips: true, test: false };
const limb = await open(limbGlb());

function compare(doc, file, sources = { clips: true, test: true }) {
  const other = matchNames(doc, file);
  const match = matchVertices(doc, other);
  const panes = [plainPane(doc, 'b'), plainPane(file, 'b')];
  const { largest, mean } = measureDifference(doc, { panes, other, match }, momentsOf(doc, sources));
  const unmatched = { own: countUnmatched(match.toOther), other: countUnmatched(match.toOwn) };
  return { max: Math.max(...largest), mean, unmatched, words: describeUnmatched(doc, other, unmatched) };
}

test('vertex order, bone names, bone axes and clips make no difference', async () => {
  const rolled = (degrees) => (json, store) => {
    const [c, s] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const unroll = (y) => [c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 0, 0, y, 0, 1];
    json.nodes[2].rotation = turnAbout([0, 1, 0], degrees);
    json.nodes[3].rotation = turnAbout([0, 1, 0], -degrees);
    json.skins[0].inverseBindMatrices = store(
      [translation(0, 0, 0), unroll(-1), translation(0, -2, 0)],
      'MAT4',
    );
    for (const node of [1, 2, 3]) json.nodes[node].name = `rig:${json.nodes[node].name.toUpperCase()}`;
    json.meshes[0].primitives.reverse();
    delete json.animations;
  };
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: -180, max: 180 }), async (degrees) => {
      const { max, words } = compare(limb, await open(limbGlb({ change: rolled(degrees) })));
      expect(max).toBeLessThan(1e-5);
      expect(words).toEqual([]);
    }),
    { seed: 18, numRuns: 10 },
  );
});

test('compression leaves every vertex a match', async () => {
  const { max, unmatched } = compare(limb, await open(await compressWithDraco(limbGlb())));
  expect(unmatched).toEqual({ own: 0, other: 0 });
  expect(max).toBeLessThan(1e-3);
});

test('vertices in one place are told apart by their weights', async () => {
  const change = (order) => (json, store) =>
    (json.meshes[0].primitives = order.map((joint) => primitiveOf(store, tube(), () => [[joint, 1]])));
  const [first, second] = await Promise.all(
    [
      [0, 1],
      [1, 0],
    ].map((order) => open(limbGlb({ change: change(order) }))),
  );
  expect(compare(first, second).max).toBeLessThan(1e-6);
});

test('a joint that was moved shows, though the weights are the same', async () => {
  const change = (json, store) => {
    json.nodes[2].translation = [0, 1.1, 0];
    json.nodes[3].translation = [0, 0.9, 0];
    json.skins[0].inverseBindMatrices = store(
      [0, -1.1, -2].map((y) => translation(0, y, 0)),
      'MAT4',
    );
  };
  const moved = await open(limbGlb({ change }));
  expect(compare(limb, moved, CLIPS).max).toBeCloseTo(gap(posed(limb), posed(moved)) * Math.SQRT2, 5);
});

test('what only one file has is counted and named', async () => {
  const change = (json, store) => {
    json.meshes[0].primitives.push(primitiveOf(store, tube({ x: 1, rings: 2, sides: 4 }), elbowWeights));
    json.nodes[3].name = 'claw';
  };
  expect(compare(limb, await open(limbGlb({ change }), 'new.glb')).words).toEqual([
    'Only in new.glb: 10 vertices and 1 bone (claw).',
    'Only in test.glb: 1 bone (hand).',
  ]);
});

test('files that are not of one character are refused, with the cause', async () => {
  const smeared = await open(smearedGlb());
  expect(() => compare(limb, smeared)).toThrow('No bone of');
  const giant = await open(limbGlb({ scale: 100 }));
  expect(() => compare(limb, giant)).toThrow('100 times the size');
});

test('worst poses rank the difference between any two panes', async () => {
  const panes = [plainPane(limb, 'b'), { ...plainPane(limb, 'b'), blending: 'dq' }];
  const spots = await runJob('difference', limb, { panes, ...CLIPS });
  // Half-way round a right angle, linear blending leaves cos 45° of the radius.
  expect(spots[0]).toMatchObject({
    moment: { source: 0, time: 1 },
    value: expect.closeTo(0.2 * (1 - Math.SQRT1_2), 3),
  });
  expect(await runJob('difference', limb, { panes: [panes[0], panes[0]], ...CLIPS })).toEqual([]);
});

test.runIf(hasShared)('CesiumMan with eight influences is 44 mm from its export with four', async () => {
  const doc = await openPath(corpusPath('CesiumMan-8-influences.glb'));
  const exported = await open(exportGlb(doc, { state: 'b', maxInfluences: 4 }).bytes);
  expect(compare(doc, exported, CLIPS).max).toBeCloseTo(0.044, 3);
});
