// The probe's sums, worked out as a reader would: from the figures on show.
import { expect, test } from 'vitest';
import { figure } from '../src/model/words.ts';
import { explainVertex } from '../src/weights/explain.ts';
import { forSeeds, randomRig } from './support/rigs.ts';
import { arm, withRig } from './support/scenes.ts';

/** The value of a sum of products, with percentages, brackets, and bars for sizes. */
function workOut(text) {
  const plain = text
    .replaceAll(/\|([^|]+)\|/g, (_, inner) => String(Math.abs(workOut(inner))))
    .replaceAll(/\(([^)]+)\)/g, (_, inner) => String(workOut(inner)))
    .replaceAll(' − ', ' + −')
    .replaceAll('−', '-');
  const numberOf = (word) => (word.endsWith('%') ? parseFloat(word) / 100 : Number(word));
  const quotientOf = (factor) =>
    factor
      .split(' / ')
      .map(numberOf)
      .reduce((a, b) => a / b);
  const productOf = (term) =>
    term
      .split(' × ')
      .map(quotientOf)
      .reduce((a, b) => a * b);
  return plain
    .split(' + ')
    .map(productOf)
    .reduce((a, b) => a + b);
}

test('every line gives its result to within the rounding of its figures', () =>
  forSeeds(60, (next) => {
    const pick = (...list) => list[Math.floor(next() * list.length)];
    const ranged = (more) => ({
      map: null,
      range: [next() / 2, 0.5 + next()],
      active: next() < 0.7,
      ...more,
    });
    const rig = {
      negatives: pick('clamp', 'signed', 'absolute'),
      falloff: pick(2, 5, 20),
      fasterBones: next() < 0.3,
      bones: {
        'bone 1': ranged({ state: 'a' }),
        'bone 2': { state: 'c' },
        'bone 3': ranged({ blended: true }),
        'bone 4': ranged({ blended: true, strength: 2 * next() }),
        'bone 5': ranged({ blended: true, takesFrom: 'parent' }),
        'bone 6': ranged({ blended: true, takesFrom: 'parent', strength: next() }),
        'bone 7': ranged({ blended: true, takesFrom: 'parent' }),
        'bone 13': ranged({ blended: true, takesFrom: 'parent' }),
      },
    };
    const doc = randomRig({
      seed: Math.floor(1e6 * next()),
      vertices: 12,
      influences: 6,
      negative: true,
      rig,
    });
    for (let vertex = 0; vertex < 12; vertex++) {
      for (const { sums, bones } of explainVertex(doc, vertex).states) {
        for (const { formula, weight } of bones.filter((bone) => bone.weight !== 0))
          expect(Math.abs(workOut(formula) - weight), formula).toBeLessThan(
            0.002 * Math.max(Math.abs(weight), 0.5),
          );
        for (const sum of sums) {
          const [name, working, result = working] = sum.split(/: | = /);
          const sizes = workOut(working.replaceAll(' − ', ' + ').replaceAll('−', ''));
          const rounding = name === 'Total' ? 0.0005 * (bones.length + 1) : 0.001 * sizes;
          expect(Math.abs(workOut(working) - workOut(result)), sum).toBeLessThanOrEqual(rounding);
          if (name === 'Total')
            expect(workOut(result)).toBeCloseTo(
              bones.reduce((all, { weight }) => all + weight, 0),
              2,
            );
        }
      }
    }
  }));

const underHelper = (more) =>
  explainVertex(
    withRig(arm({ upper: [1, 1, 1] }), {
      bones: { forearm: { map: null, state: 'a', tail: [2, 0, 0], ...more } },
    }),
    2,
  );

test('in C, the total counts a bone that has a field as well as those that add up', () => {
  expect(underHelper({}).states[2].sums).toEqual(['Fields: 100000', 'Total: 100% + 100% = 200%']);
});

test('a blended share is traced from the map, the strength and the fade', () => {
  const { shares, states } = underHelper({ range: [0, 0.2], strength: 0.8, blended: true });
  expect(shares).toEqual([
    'forearm is blended. Its share of the total is map 1 × strength 0.8 × fade 0.5 = 0.4.',
  ]);
  expect(states[1].bones.map(({ formula }) => formula)).toEqual(['0.6 × 1 / 1', '0.4 × 100%']);
});

test("a share of the parent's weight names the parent, or says that it has none there", () => {
  const { shares, states } = underHelper({
    range: [0, 0.2],
    strength: 0.8,
    blended: true,
    takesFrom: 'parent',
  });
  expect(shares[0]).toContain('Its share of the weight of upper is');
  expect(states[1].bones.map(({ formula }) => formula)).toEqual(['0.6 × 1 / 1', '0.4 × 100%']);

  const forearm = { map: null, range: [5, 9], blended: true, takesFrom: 'parent' };
  const bare = withRig(arm({ upper: [1, 1, 0] }), { bones: { forearm } });
  expect(explainVertex(bare, 2, 1).states[1].bones[0].formula).toBe('no parent weight to share');
});

test('a large figure keeps its digits, and carries', () => {
  expect([figure(215_940, 0, 4), figure(9.9999e7)]).toEqual(['2.159e5', '1e8']);
});
