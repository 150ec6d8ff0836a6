// Rigs and skeletons of many parts get the answers that a search of every pair would give.
import fc from 'fast-check';
import { vec3d } from 'wgpu-matrix';
import { expect, test } from 'vitest';
import { checkConstraints, dependenciesOf } from '../src/constraints/dependencies.ts';
import { boxDiagonal } from '../src/math/geometry.ts';
import { bonePairsOf } from '../src/model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf, reflect } from '../src/model/mesh/mirror-plane.ts';
import { boneParents, headOf } from '../src/model/skeleton/skeleton.ts';
import { rigged } from './support/posing.ts';
import { random } from './support/rigs.ts';
import { documentOf, withRig } from './support/scenes.ts';

const copies = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function skeletonDocument(count, nodeAt) {
  const nodes = copies(count, (i) => ({ name: `j${i}`, ...nodeAt(i) }));
  const positions = [-2, 2].flatMap((x) => [0, 1].map((y) => [x, y, 0]));
  const parts = [{ positions, influences: positions.map(() => [[0, 1]]) }];
  return documentOf({ nodes, skins: [{ joints: [...nodes.keys()] }], parts });
}

const follower = (bone, target, name = `c${bone}`) => ({
  kind: 'orientation',
  name,
  bone: `j${bone}`,
  target: `j${target}`,
});

test('16,000 constraints that each follow the next are read, and a circle of them is named', () => {
  const count = 16_000;
  const doc = skeletonDocument(count + 1, () => ({}));
  const constraints = copies(count, (i) => follower(i, i + 1));
  expect(rigged(doc, { constraints }).rig.constraints).toHaveLength(count);
  expect(() => rigged(doc, { constraints: [...constraints, follower(count, count - 1)] })).toThrow(
    'cycle: "c15999" follows "j16000", which "c16000" moves; and "c16000" follows "j15999", which "c15999" moves.',
  );
});

test('a rig is refused exactly when its dependencies go in a circle', () => {
  const property = fc.property(fc.nat(1e6), fc.integer({ min: 1, max: 5 }), (seed, count) => {
    const next = random(seed);
    const below = (limit) => Math.floor(next() * limit);
    const bare = skeletonDocument(14, (i) => ({ parent: below(i + 1) - 1 }));
    const [defaults] = rigged(
      skeletonDocument(2, () => ({})),
      { constraints: [follower(0, 1)] },
    ).rig.constraints;
    const constraints = copies(count, (i) => ({ ...defaults, ...follower(below(14), below(14), `c${i}`) }));
    const doc = withRig(bare, { constraints });
    const goesOn = (at, steps) =>
      steps === 0 || dependenciesOf(doc, at).some(({ on }) => goesOn(on, steps - 1));
    if (constraints.some((_, at) => goesOn(at, count))) expect(() => checkConstraints(doc)).toThrow('cycle');
    else expect(checkConstraints(doc)).toBe(doc);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

function pairsByFullSearch(doc) {
  const { skeleton, bounds } = doc.model;
  const [plane, parents, tolerance] = [mirrorPlaneOf(doc), boneParents(skeleton), 0.04 * boxDiagonal(bounds)];
  const pairs = new Int32Array(parents.length).fill(-1);
  for (const bone of skeleton.bones) {
    const miss = (other) => vec3d.distance(reflect(plane, headOf(skeleton, bone)), headOf(skeleton, other));
    const cost = (other) =>
      miss(other) +
      0.25 * vec3d.distance(reflect(plane, skeleton.tails[bone]), skeleton.tails[other]) +
      (parents[other] === (pairs[parents[bone]] ?? -1) ? 0 : tolerance);
    const near = skeleton.bones.filter((other) => pairs[other] < 0 && miss(other) <= tolerance);
    const [best] = near.sort((a, b) => cost(a) - cost(b));
    if (pairs[bone] < 0 && best !== undefined) [pairs[bone], pairs[best]] = [best, bone];
  }
  return pairs;
}

test('bones without sided names pair by place as a full search pairs them', () => {
  const property = fc.property(fc.nat(1e6), fc.constantFrom(0, 0.1), (seed, noise) => {
    const next = random(seed);
    const step = () => (Math.floor(3 * next()) - 1) / 8 + noise * next();
    const nodeAt = (i) => ({
      parent: Math.floor(next() * Math.min(i + 1, 9)) - 1,
      translation: copies(3, step),
    });
    const doc = withRig(skeletonDocument(60, nodeAt), { mirror: { axis: 'x', offset: 0 } });
    expect(bonePairsOf(doc)).toEqual(pairsByFullSearch(doc));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('16,000 such bones pair', () => {
  const leaf = (i) => ({
    parent: 0,
    translation: [i % 2 === 0 ? 1 : -1, ((i >> 1) % 100) / 100, Math.floor(i / 200) / 100],
  });
  const bare = skeletonDocument(16_001, (i) => (i === 0 ? {} : leaf(i - 1)));
  const pairs = bonePairsOf(withRig(bare, { mirror: { axis: 'x', offset: 0 } }));
  expect([...pairs]).toEqual([0, ...copies(16_000, (i) => (i % 2 === 0 ? i + 2 : i))]);
});
