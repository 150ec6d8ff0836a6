import { figure } from '../src/model/words.ts';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { alreadyNormalized } from '../src/weights/agreement.ts';
import { explainVertex } from '../src/weights/explain.ts';
import { skinMesh } from '../src/weights/skin.ts';
import { WeightReader } from '../src/weights/weight-reader.ts';
import { gap, posed } from './support/measure.ts';
import { randomRig } from './support/rigs.ts';
import { arm, documentOf, withRig } from './support/scenes.ts';

function weights(doc, vertex, state) {
  const { influences, count } = new WeightReader(doc).read(vertex, state);
  return Object.fromEntries(influences.slice(0, count).map(({ bone, weight }) => [bone.name, weight]));
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const near = (value) => expect.closeTo(value, 6);

test('a lone 10% moves a point fully in B and by a tenth in C, never toward the origin', () => {
  const doc = arm({ upper: [1, 1, 0], forearm: [0, 0, 0.1] });
  expect(Array.from(posed(doc, 'b').slice(6))).toEqual([0.9, 0.5, 0].map(near));
  expect(Array.from(posed(doc, 'c').slice(6))).toEqual([1.44, 0.14, 0].map(near));
});

test('a vertex with no weight stays at rest in every state', () => {
  const doc = arm({ upper: [1, 1, 0], forearm: [0, 0, 0] });
  for (const state of ['a', 'b', 'c'])
    expect(Array.from(posed(doc, state).slice(6))).toEqual([1.5, 0.1, 0].map(near));
});

test.each([
  ['clamp', 1, 0],
  ['signed', 1.5, -0.5],
  ['absolute', 0.75, -0.25],
])('negatives under %s', (negatives, upper, forearm) => {
  const doc = withRig(arm({ upper: [0.75, 0, 0], forearm: [-0.25, 0, 0] }), { negatives });
  expect(weights(doc, 0, 'b')).toEqual({ upper: near(upper), forearm: near(forearm) });
  expect(weights(doc, 0, 'c')).toEqual({ upper: 0.75, forearm: -0.25 });
});

test('one map for a whole limb is parted by distance in state A alone', () => {
  const doc = withRig(arm({ limb: [1, 1, 1] }), {
    bones: { upper: { map: 'limb' }, forearm: { map: 'limb', tail: [2, 0, 0] } },
  });
  expect(weights(doc, 0, 'a').upper).toBeCloseTo(1 / (1 + (0.1 / Math.hypot(0.5, 0.1)) ** 5), 6);
  expect(weights(doc, 0, 'b')).toEqual({ upper: 0.5, forearm: 0.5 });
});

test('inside its minimum range a bone overrides the maps of others', () => {
  const doc = withRig(arm({ upper: [1, 1, 1] }), {
    bones: { forearm: { map: null, state: 'a', range: [0.2, 0.3], tail: [2, 0, 0] } },
  });
  expect(weights(doc, 2, 'b')).toEqual({ upper: 0, forearm: 1 });
  expect(weights(doc, 0, 'b')).toEqual({ upper: 1, forearm: 0 });
});

describe('on random rigs', () => {
  const rigs = fc.record({
    seed: fc.nat(1e6),
    falloff: fc.constantFrom(0, 2, 5, 128),
    fasterBones: fc.boolean(),
  });
  const build = ({ seed, ...rig }) => randomRig({ seed, vertices: 24, influences: 12, rig });
  const check = (property) => fc.assert(fc.property(rigs.map(build), property), { seed: 1, numRuns: 60 });

  test('A and B sum to 1, and faster bones leaves at most four', () =>
    check((doc) => {
      for (let vertex = 0; vertex < 24; vertex++) {
        for (const state of ['a', 'b']) {
          const list = Object.values(weights(doc, vertex, state)).filter((weight) => weight !== 0);
          expect(sum(list)).toBeCloseTo(1, 12);
          expect(list.length).toBeLessThanOrEqual(doc.rig.fasterBones ? 4 : 12);
        }
      }
    }));

  test('the bind pose moves nothing', () =>
    check((doc) => {
      for (const state of ['a', 'b', 'c'])
        expect(gap(posed(doc, state, 'bind'), doc.model.parts[0].positions)).toBeLessThan(1e-12);
    }));
});

test('normals stay perpendicular under uneven scale, and outward under a mirror', () => {
  const doc = documentOf({
    nodes: [{ name: 'bone' }],
    skins: [{ joints: [0] }],
    parts: [{ positions: [[1, 1, 0]], normals: [[Math.SQRT1_2, Math.SQRT1_2, 0]], influences: [[[0, 1]]] }],
    clips: [
      {
        start: 0,
        end: 0,
        tracks: [{ node: 0, path: 'scale', interpolation: 'step', times: [0], values: [-2, 1, 1] }],
      },
    ],
  });
  const { normals } = skinMesh(doc, poseAt(doc, { source: 0, time: 0 }), 'b');
  expect([...normals]).toEqual([-1, 2, 0].map((part) => near(part / Math.sqrt(5))));
});

describe('the probe', () => {
  test('writes the sum out', () => {
    const [, b, c] = explainVertex(arm({ upper: [0.5, 0, 0], forearm: [0.3, 0, 0.1] }), 0).states;
    expect([b.sums, c.sums]).toEqual([['Values: 0.5 + 0.3 = 0.8'], ['Total: 50% + 30% = 80%']]);
    expect(b.bones.map(({ formula }) => formula)).toEqual(['0.5 / 0.8', '0.3 / 0.8']);
    expect(c.notes).toEqual(['20% stays at rest.']);
  });

  test('shows fields beyond the range of a float', () => {
    expect(figure(2.5, 640)).toBe('2.5e640');
    expect(explainVertex(withRig(arm(), { falloff: 128 }), 0).inputs[0].field).toBe('1e128');
  });

  test('explains the jump at the end of a range', () => {
    const doc = withRig(arm(), { bones: { forearm: { range: [0, 0.2], tail: [2, 0, 0] } } });
    expect(explainVertex(doc, 1).states[0].notes.join()).toMatch(/forearm fades.*jumps/);
  });
});

test('B and C are known to coincide only when the weights sum to 1', () => {
  expect(alreadyNormalized(arm())).toBe(true);
  expect(alreadyNormalized(arm({ upper: [0.8, 0.5, 0], forearm: [0, 0.5, 1] }))).toBe(false);
  expect(alreadyNormalized(arm({ upper: [1.2, 0.5, 0], forearm: [-0.2, 0.5, 1] }))).toBe(false);
});
