import { describe, expect, test } from 'vitest';
import { InputError, readCharacter, transferWeights as libraryTransfer } from '../src/index.ts';
import { checkSkin, titleOf } from '../src/checks/checks.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { mapOfOnes } from '../src/model/weight-map.ts';
import { transferWeights } from '../src/solvers/transfer/transfer.ts';
import { dressedGlb, verticesOfMesh } from './support/dressed.ts';
import { open, tube } from './support/gltf.ts';
import { bindPoint } from './support/measure.ts';
import { forSeeds } from './support/rigs.ts';
import { documentOf, values } from './support/scenes.ts';

const HIP = 0.15;
const LEG = { from: 0, to: 2, radius: 0.1, sides: 12 };
const kneeShare = (y) => Math.min(Math.max((y - 0.8) / 0.4, 0), 1);

/** An upright leg at `x`, whose bones are the joint `first` below y = 1 and the next above it. */
function leg(x, first, shape = {}) {
  const { positions, indices } = tube({ ...LEG, x, ...shape });
  const influences = positions.map(([, y]) => [
    [first, 1 - kneeShare(y)],
    [first + 1, kneeShare(y)],
  ]);
  return { positions, indices, influences };
}

const cloth = (shape) => tube({ ...LEG, from: 0.4, to: 1.6, rings: 13, radius: 0.12, x: HIP, ...shape });
const insideOut = (shape) => ({ ...shape, indices: shape.indices.toReversed() });

/** Two legs side by side as the mesh `body`, and shapes with no weight as the mesh `cloth`. */
function legs(shapes, { body = [leg(HIP, 0), leg(-HIP, 2)], scale = 1, prefix = '' } = {}) {
  const sized = (point) => point.map((value) => value * scale);
  const bones = [HIP, -HIP].flatMap((x, side) => [
    { name: `${prefix}low.${'LR'[side]}`, translation: sized([x, 0, 0]) },
    { name: `${prefix}high.${'LR'[side]}`, parent: 2 * side, translation: sized([0, 1, 0]) },
  ]);
  const bare = ({ positions, indices }) => ({
    node: 5,
    positions,
    indices,
    influences: positions.map(() => []),
  });
  const parts = [...body.map((part) => ({ node: 4, ...part })), ...shapes.map(bare)];
  return documentOf({
    nodes: [...bones, { name: 'body' }, { name: 'cloth' }],
    skins: [{ joints: [0, 1, 2, 3] }],
    parts: parts.map((part) => ({ ...part, positions: part.positions.map(sized) })),
  });
}

const dress = (doc, settings) => transferWeights(doc, { scope: { meshes: ['cloth'] }, ...settings });

/** The most by which a cloth vertex misses the weights of the left leg at its height. */
function missOfLeftLeg(doc, scale = 1) {
  const [low, high] = ['low.L', 'high.L'].map((name) => values(doc, name));
  const misses = verticesOfMesh(doc, 'cloth').map((vertex) => {
    const share = kneeShare(bindPoint(doc, vertex)[1] / scale);
    return Math.max(Math.abs(high[vertex] - share), Math.abs(low[vertex] - (1 - share)));
  });
  return Math.max(...misses);
}

describe('cloth takes the weights of the leg that it is on', () => {
  test('at any scale and density, even where the other leg is closer', () =>
    forSeeds(6, (next) => {
      const scale = 10 ** (4 * next() - 2);
      const shape = { radius: 0.16 + 0.03 * next(), sides: 8 + Math.floor(16 * next()) };
      const { doc, unmatched } = dress(legs([cloth(shape)], { scale }));
      expect(unmatched).toHaveLength(0);
      expect(missOfLeftLeg(doc, scale)).toBeLessThan(0.02);
    }));

  const outer = cloth({ radius: 0.17 });
  test.each([
    ['inside out', [insideOut(outer)]],
    ['with a lining', [outer, insideOut(cloth({ radius: 0.165 }))]],
    ['with both sides on the same vertices', [outer, insideOut(outer)]],
    ['sunk under the skin', [cloth({ radius: 0.09 })]],
  ])('%s', (_, shapes) => {
    const { doc, unmatched } = dress(legs(shapes));
    expect(unmatched).toHaveLength(0);
    expect(missOfLeftLeg(doc)).toBeLessThan(0.02);
  });

  test('or of its bones, where that leg was deleted', () => {
    const stumps = [leg(HIP, 0, { to: 0.45, rings: 4 }), leg(HIP, 0, { from: 1.55, rings: 4 })];
    const { doc, bound } = dress(legs([cloth({ radius: 0.16 })], { body: [...stumps, leg(-HIP, 2)] }));
    expect(bound).toBeGreaterThan(100);
    expect(missOfLeftLeg(doc)).toBeLessThan(0.2);
  });

  test('in another file, whose bones have a prefix', () => {
    const from = legs([], { prefix: 'rig:' });
    expect(missOfLeftLeg(dress(legs([cloth()], { body: [] }), { from }).doc)).toBeLessThan(0.02);
  });
});

test('a skirt goes smoothly from one leg to the other', () => {
  const sides = 48;
  const { doc } = dress(legs([cloth({ x: 0, radius: 0.3, sides })]));
  const [low, high] = ['low.L', 'high.L'].map((name) => values(doc, name));
  const left = verticesOfMesh(doc, 'cloth').map((vertex) => low[vertex] + high[vertex]);
  expect([Math.min(...left), Math.max(...left)]).toEqual([0, expect.closeTo(1)]);
  expect(Math.max(...left.slice(1).map((share, i) => Math.abs(share - left[i])))).toBeLessThan(0.2);
});

test('a shorter distance leaves more to be filled in', () => {
  const flared = cloth();
  flared.positions = flared.positions.map(([x, y, z]) => [x, y, z * (1 + Math.max(y - 1.2, 0))]);
  const counts = [0.1, 0.05, 0.03].map((distance) => dress(legs([flared]), { distance }).unmatched.length);
  expect(counts[0]).toBe(0);
  expect(counts[1]).toBeGreaterThan(0);
  expect(counts[2]).toBeGreaterThan(counts[1]);
});

test('a shell with no match rides in one piece on what is nearest', () => {
  const pouch = tube({ from: 0.85, to: 1.15, rings: 4, sides: 6, radius: 0.05, x: 0.6 });
  const { doc, rigidShells } = dress(legs([pouch]));
  expect(rigidShells).toBe(1);
  const [low, high] = ['low.L', 'high.L'].map((name) => [
    ...new Set(verticesOfMesh(doc, 'cloth').map((vertex) => values(doc, name)[vertex])),
  ]);
  expect([low.length, high.length, low[0] + high[0]]).toEqual([1, 1, expect.closeTo(1)]);
});

test('"Copy the nearest weights" goes by the body beneath', async () => {
  const start = legs([cloth({ radius: 0.18 })]);
  const title = titleOf(checkSkin(start).find(({ check }) => check === 'unweighted'));
  const { doc, shortfalls } = await runJob('fix', start, { check: 'unweighted', title, options: {} });
  expect(shortfalls).toEqual([]);
  expect(missOfLeftLeg(doc)).toBeLessThan(0.02);
});

test('a selection blends into the weights around it', () => {
  const start = legs([]);
  const hole = verticesOfMesh(start, 'body').filter((vertex) => {
    const [x, y] = bindPoint(start, vertex);
    return x > HIP + LEG.radius / 4 && Math.abs(y - 1) < 0.15;
  });
  const scope = { selection: mapOfOnes(Uint32Array.from(hole)) };
  const after = values(transferWeights(start, { scope }).doc, 'high.L');
  for (const vertex of hole) expect(after[vertex]).toBeCloseTo(kneeShare(bindPoint(start, vertex)[1]), 3);
});

test.each([
  ['nothing is left to take them from', legs([cloth()]), { scope: {} }],
  ['do not overlap the source', legs([cloth({ from: 0, to: 0.2, x: 9 })]), { from: legs([]) }],
  ['no weights in "cloth"', legs([cloth()]), { scope: { meshes: ['body'] }, sourceMeshes: ['cloth'] }],
  ['different units', legs([cloth()]), { from: legs([], { scale: 100 }) }],
  ['no mesh named "cape"', legs([cloth()]), { sourceMeshes: ['cape'] }],
  ['from 0 to 90', legs([cloth()]), { angle: 91 }],
  ['not negative', legs([cloth()]), { distance: NaN }],
])('refuses with "%s"', (cause, doc, settings) => {
  expect(() => dress(doc, settings)).toThrow(cause);
});

test('refuses another file whose bones have other names', async () => {
  const from = await open(dressedGlb());
  expect(() => dress(legs([cloth()]), { from })).toThrow('has the name of one in');
});

test("the library's result exports, and the first character stays as it was", async () => {
  const from = await readCharacter(dressedGlb());
  const stiff = await readCharacter(dressedGlb({ weights: () => [[0, 1]] }));
  const { character, unmatched } = libraryTransfer(stiff, { from, meshes: ['sleeve'] });
  const reread = await readCharacter(character.export().bytes);
  const last = stiff.vertexCount - 1;
  const rows = [stiff, reread].map((one) => Object.fromEntries(one.weights(last)));
  expect([unmatched.length, ...rows]).toEqual([0, { upper: 1 }, { lower: 1 }]);
  for (const options of [null, { from: {} }, { meshes: 'sleeve' }, { vertices: [-1] }, { maxInfluences: 0 }])
    expect(() => libraryTransfer(stiff, options)).toThrow(InputError);
});
