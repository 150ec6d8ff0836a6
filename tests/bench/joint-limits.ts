// The figures of docs/joint-limits.md: how often limited chains meet their goals or jump, and what they cost.
import { vec3d } from 'wgpu-matrix';
import { Evaluator } from '../../src/evaluate/evaluate.ts';
import { median } from '../../src/math/scalar.ts';
import {
  jumpAlong,
  jumpOnTheWayIn,
  legalJoints,
  limitedChain,
  RANGE_KINDS,
  RESTS,
} from '../support/limited-chains.ts';
import { pointFrom } from '../support/posing.ts';
import { random } from '../support/rigs.ts';

const SIZES = [2, 3, 4, 5, 6, 7, 8];
const next = random(1);
const share = (flags) =>
  `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}% of ${flags.length}`;

function soundness(kinds, atRoot) {
  const chains = [0, 1, 2].flatMap(() =>
    kinds.flatMap((kind) =>
      SIZES.flatMap((bones) => RESTS.map((rest) => limitedChain(next, { bones, kind, atRoot, rest }))),
    ),
  );
  const met = chains.flatMap((chain) =>
    Array.from({ length: 20 }, () => {
      const goal = legalJoints(next, { ...chain, flat: false }).at(-1);
      return vec3d.distance(chain.reach(goal).at(-1), goal) < 1e-4 * chain.length;
    }),
  );
  const jumps = chains.map(
    ({ reach, length }) =>
      jumpAlong(reach, pointFrom(next, 0.8 * length), pointFrom(next, 0.8 * length)) > 0.01 * length,
  );
  const inward = chains.map(({ reach, length }) => jumpOnTheWayIn(reach, length) > 0.01 * length);
  return { kinds: kinds.join(), atRoot, met: share(met), jumps: share(jumps), inward: share(inward) };
}

/** Microseconds for a whole pose, with the chain's limits replaced. */
function timeOf(doc, limits, goals) {
  const evaluator = new Evaluator({
    ...doc,
    rig: { ...doc.rig, constraints: [{ ...doc.rig.constraints[0], limits }] },
  });
  evaluator.at('default', 0);
  const laps = Array.from({ length: 41 }, () => {
    const start = performance.now();
    for (const goal of goals) {
      evaluator.constraints[0].live.goal = goal;
      evaluator.at('default', 0);
    }
    return (1000 * (performance.now() - start)) / goals.length;
  });
  return Number(median(laps).toPrecision(2));
}

function cost(bones) {
  const { doc, length, lengths, ranges } = limitedChain(next, { bones, kind: 'tight', rest: 'straight' });
  const each = (bend) => Object.fromEntries(lengths.slice(1).map((_, i) => [`j${i + 2}`, { bend }]));
  const goals = (make) => Array.from({ length: bones > 8 ? 5 : 50 }, make);
  const legal = goals(() => legalJoints(next, { lengths, ranges }).at(-1));
  const beside = goals(() => pointFrom(next, 0.1 * length));
  return {
    bones,
    none: timeOf(doc, undefined, legal),
    notReached: timeOf(doc, each([0, 180]), legal),
    legalGoals: timeOf(doc, doc.rig.constraints[0].limits, legal),
    outOfReach: timeOf(doc, each([0, 120 / bones]), beside),
  };
}

const kinds = Object.keys(RANGE_KINDS);
console.table(
  [false, true].flatMap((atRoot) =>
    [kinds.slice(0, 2), kinds.slice(2)].map((some) => soundness(some, atRoot)),
  ),
);
console.table([2, 8, 80].map(cost));
