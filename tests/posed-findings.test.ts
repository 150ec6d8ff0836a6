import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { checkShown } from '../src/checks/checks.ts';
import { nameOfRepair, repairsFor } from '../src/checks/offers.ts';
import { findPosed } from '../src/checks/posed/posed-findings.ts';
import { recheck } from '../src/checks/recheck.ts';
import { searchPoses } from '../src/checks/search/search.ts';
import { hidePiece, lockPiece } from '../src/edits/meshes.ts';
import { narrowTo } from '../src/jobs/reads.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { bindPositions } from '../src/model/mesh/bind-space.ts';
import { openPath } from '../src/cli/files.ts';
import { corpusPath, hasShared } from './support/shared.ts';
import { open, tube, turnAbout } from './support/gltf.ts';
import { values, withRig } from './support/scenes.ts';
import { bend, HAND, LOOSE, LOWER, sleevedGlb, smoothWeights, twist, UPPER } from './support/sleeved.ts';

const CLIPS = { state: 'b', clips: true, test: false };
const sleeved = (options) => open(sleevedGlb(options));
const find = (doc, check, settings) =>
  findPosed(narrowTo('poses', doc), { ...CLIPS, ...settings }).filter((one) => !check || one.check === check);
const near = (a, b) => Math.abs(a - b) < 1e-4;
const onUpper = () => [[UPPER, 1]];

/** The vertices whose place at rest passes. */
function verticesWhere({ model }, passes) {
  const positions = bindPositions(model);
  return Uint32Array.from({ length: model.vertexCount }, (_, vertex) => vertex).filter((vertex) =>
    passes(positions.subarray(3 * vertex, 3 * vertex + 3)),
  );
}

/** Gives the points that pass a share of `loose`, which the clip slides along X. */
const pulled = (passes, share) => (point) =>
  passes(point)
    ? [...smoothWeights(point).map(([joint, weight]) => [joint, weight * (1 - share)]), [LOOSE, share]]
    : smoothWeights(point);
const slide = (x) => [[LOOSE, 'translation', [x, 0, 0]]];
const onArmAt =
  (heights) =>
  ([x, y]) =>
    near(x, 0.2) && heights.some((height) => near(y, height));
/** Three vertices move 60 mm toward a sleeve that is 30 mm away. */
const isBulge = onArmAt([0.5, 0.6, 0.7]);
const BULGE = { arm: pulled(isBulge, 0.3), pose: slide(0.2) };

const repair = (doc, findings, finding, offered = repairsFor(finding)[0]) =>
  runJob('repairFinding', narrowTo('poses', doc), {
    finding,
    repair: offered,
    maxInfluences: 4,
    search: finding.pose && { ...CLIPS, findings },
  });

test.each(['mesh', 'shell', 'material'])(
  'a clean arm in a sleeve that is a %s has no finding',
  async (as) => {
    const doc = await sleeved({ as, pose: [...bend(90), ...twist(90)] });
    expect(find(await sleeved({ as, pose: bend(75) }))).toEqual([]);
    for (const state of ['a', 'b', 'c']) expect(find(doc, undefined, { state })).toEqual([]);
    expect(find(doc, undefined, { test: true })).toEqual([]);
  },
);

describe('poke-through', () => {
  test('counts exactly the vertices that were planted', async () => {
    const heights = fc.uniqueArray(fc.integer({ min: 4, max: 16 }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(heights, fc.integer({ min: 15, max: 35 }), async (rings, percent) => {
        const isPlanted = onArmAt(rings.map((ring) => ring / 10));
        const doc = await sleeved({ arm: pulled(isPlanted, percent / 100), pose: slide(0.25) });
        const [finding, ...others] = find(doc);
        expect([finding.vertices, others]).toEqual([verticesWhere(doc, isPlanted), []]);
        expect(finding.pose.value).toBeCloseTo((0.25 * percent) / 100 - 0.03, 4);
      }),
      { seed: 20, numRuns: 8 },
    );
  });

  test.each([
    ['mesh', 'Arm pokes through Sleeve', ['Arm', 'Sleeve']],
    ['rigid', 'Arm pokes through Sleeve', ['Arm', 'Sleeve']],
    ['material', 'Skin of Arm pokes through Cloth of Arm', ['Arm', 'Arm']],
    ['shell', 'Poke-through within Arm', ['Arm', 'Arm']],
  ])('names both sides, the depth and the pose, where the sleeve is a %s', async (as, title, meshes) => {
    const doc = await sleeved({ ...BULGE, as });
    for (const state of ['b', 'c']) {
      const [finding] = find(doc, undefined, { state });
      expect(finding).toMatchObject({ title, meshes, count: 3, severity: 'warning' });
      expect(finding.message).toMatch(/at 3 vertices\. The worst is 30 mm deep: Move at 0\.10 s\.$/);
    }
    const findings = find(doc);
    expect((await repair(doc, findings, findings[0], findings[0].repairs.at(-1))).posed).toEqual([]);
  });

  test('rigid armour is never offered weights', async () => {
    const [{ repairs }] = find(await sleeved({ ...BULGE, as: 'rigid' }));
    expect(repairs.map(nameOfRepair)).toEqual(['Transfer to Arm']);
  });

  test.each(['mesh', 'shell', 'material'])(
    'an arm bends out of a stiff %s, and Transfer cures that',
    async (as) => {
      const doc = await sleeved({ as, sleeve: onUpper });
      const findings = find(doc);
      expect(findings.map(({ check }) => check)).toEqual(['poke-through']);
      const result = await repair(doc, findings, findings[0]);
      expect(result.summary).toMatch(
        /checked again: \d+ vertices \(at worst \d+ mm deep\) before, and none after\.$/,
      );
      expect([result.posed, result.worse, find(result.doc)]).toEqual([[], [], []]);
    },
  );

  test('an arm that passes through something else, or slides out of its cuff, is none', async () => {
    const chest = { name: 'Chest', shape: tube({ to: 2.4, radius: 0.3, x: -0.55 }), weights: onUpper };
    expect(find(await sleeved({ more: chest, pose: bend(80) }))).toEqual([]);
    const pose = [[LOOSE, 'translation', [0, -0.5, 0]]];
    expect(find(await sleeved({ sleeve: () => [[LOOSE, 1]], pose }))).toEqual([]);
  });

  test('what is under a coat is not seen, until the coat is hidden, and a hidden sleeve covers nothing', async () => {
    const coat = { name: 'Coat', shape: tube({ radius: 0.29 }), weights: smoothWeights };
    const doc = await sleeved({ ...BULGE, more: coat });
    const withoutCoat = hidePiece({ mesh: 'Coat' }, true)(doc);
    expect([find(doc), find(withoutCoat).map(({ count }) => count)]).toEqual([[], [3]]);
    for (const mesh of ['Sleeve', 'Arm']) expect(find(hidePiece({ mesh }, true)(withoutCoat))).toEqual([]);
  });

  test('a locked sleeve is found, and its repair says why it can do nothing', async () => {
    const doc = lockPiece({ mesh: 'Sleeve' }, true)(await sleeved({ sleeve: onUpper }));
    const findings = find(doc);
    await expect(repair(doc, findings, findings[0])).rejects.toThrow('locked');
  });

  test('is shown from a side where nothing stands in the way', async () => {
    const [clear] = find(await sleeved(BULGE));
    expect(vec3d.distance(clear.pose.side, [1, 0, 0])).toBeLessThan(1e-6);
    const post = { name: 'Post', shape: tube({ from: -1, to: 3, x: 1 }), weights: onUpper };
    const [{ pose }] = find(await sleeved({ ...BULGE, more: post }));
    expect(Math.abs(pose.side[2] / pose.side[0])).toBeGreaterThan(0.2 / 0.74);
    expect(pose.side[0]).toBeGreaterThan(0.8);
  });
});

describe('tear', () => {
  /** Two vertices of the sleeve follow another bone. */
  const isShred = ([x, y]) => near(x, 0.23) && [0.45, 0.65].some((height) => near(y, height));
  const SHREDDED = { sleeve: pulled(isShred, 1), pose: slide(1.2) };

  test('counts both ends of each torn edge, and marks those edges', async () => {
    const doc = await sleeved(SHREDDED);
    const shreds = [...verticesWhere(doc, isShred)];
    const { indices, firstVertex } = doc.model.parts[1];
    const triangles = Array.from({ length: indices.length / 3 }, (_, i) =>
      [...indices.subarray(3 * i, 3 * i + 3)].map((index) => index + firstVertex),
    );
    const ends = new Set(triangles.filter((corners) => corners.some((one) => shreds.includes(one))).flat());
    const [finding, ...others] = find(doc);
    expect([finding.title, finding.vertices, others]).toEqual([
      'Tear in Sleeve',
      Uint32Array.from(ends).sort(),
      [],
    ]);
    const [from, to] = finding.pose.edges;
    expect(shreds.filter((shred) => shred === from || shred === to)).toHaveLength(1);
    expect(finding.repairs.map(nameOfRepair)).toEqual(['Transfer', 'Relax', 'Rebind']);
    for (const offered of finding.repairs)
      expect((await repair(doc, [finding], finding, offered)).summary).toMatch(/before, and none after\.$/);
  });

  test('at a vertex with no weight it offers only what gives that some', async () => {
    const arm = (point) => (onArmAt([2.2])(point) ? [] : smoothWeights(point));
    const doc = await sleeved({ as: 'none', arm, pose: bend(90) });
    const findings = find(doc, 'tear');
    expect(findings[0].repairs.map(nameOfRepair)).toEqual(['Rebind']);
    expect((await repair(doc, findings, findings[0])).summary).toMatch(/before, and none after\.$/);
  });

  test('smooth weights may stretch as far as they like', async () => {
    expect(find(await sleeved({ pose: [[LOWER, 'translation', [0, 4, 0]]] }), 'tear')).toEqual([]);
  });
});

describe('collapse', () => {
  test.each([
    ['an elbow', bend(140), 1, 'lower', 'Half-angle joint'],
    ['a wrist', twist(140), 2, 'hand', 'Twist joints'],
  ])('%s at 140° is found, and its corrective joints cure it', async (_, pose, y, bone, name) => {
    const doc = await sleeved({ as: 'none', pose });
    const findings = find(doc);
    // Weights of w and 1 − w lose 4w(1 − w) sin²(70°), which passes 65% on the joint's ring and the two beside it.
    const rings = verticesWhere(doc, (point) => Math.abs(point[1] - y) < 0.15);
    const isOnHinge = (vertex) =>
      bone === 'lower' && verticesWhere(doc, ([x, at]) => near(x, 0) && near(at, 1)).includes(vertex);
    expect(findings).toMatchObject([
      { title: `Collapse at ${bone}`, vertices: rings.filter((vertex) => !isOnHinge(vertex)) },
    ]);
    expect(findings[0].pose.value).toBeCloseTo(Math.sin((70 * Math.PI) / 180) ** 2, 4);
    expect(findings[0].repairs.map(nameOfRepair)).toEqual([name]);
    const result = await repair(doc, findings, findings[0]);
    expect([result.doc.rig.helpers.length > 0, result.posed]).toEqual([true, []]);
  });

  test('a bend is shown in profile', async () => {
    const [{ pose }] = find(await sleeved({ as: 'none', pose: bend(140) }));
    expect(Math.abs(pose.side[2])).toBeGreaterThan(0.85);
  });

  test('under a sleeve it is the sleeve that is seen to collapse', async () => {
    expect(find(await sleeved({ pose: bend(140) }), 'collapse')).toMatchObject([{ meshes: ['Sleeve'] }]);
  });
});

test.each([3, 0.2, -1])('a clip that scales the character by %s changes no finding', async (factor) => {
  const grow = [UPPER, 'scale', [factor, Math.abs(factor), Math.abs(factor)]];
  const atEnd = ({ check, count, pose }) => [check, count, Number(pose.value.toFixed(3))];
  // The scale is there from the first key on.
  const scaled = async (options) => {
    const doc = await sleeved({ ...options, pose: [...options.pose, grow] });
    doc.clips[0].tracks.find(({ path }) => path === 'scale').values.set(grow[2]);
    return find(doc).map(atEnd);
  };
  expect(await scaled({ pose: bend(90) })).toEqual([]);
  expect(await scaled(BULGE)).toEqual([['poke-through', 3, 0.03]]);
  expect(await scaled({ as: 'none', pose: twist(140) })).toEqual([['collapse', 51, 0.883]]);
});

test('scenery of any size changes no finding', async () => {
  const ground = { name: 'Ground', shape: tube({ from: -2, to: -1, radius: 100 }) };
  for (const options of [BULGE, { as: 'none', pose: bend(140) }]) {
    const messages = async (more) => find(await sleeved({ ...options, more })).map(({ message }) => message);
    expect(await messages(null)).toHaveLength(1);
    expect(await messages(ground)).toEqual(await messages(null));
  }
});

test.runIf(hasShared)(
  'a collapse at the elbow leaves out the wrist, though their patches touch',
  async () => {
    const doc = await openPath(corpusPath('Lumberjack.glb'));
    const [{ title, vertices }] = find(doc, 'collapse');
    const onHand = values(doc, 'DEF-hand.L_049');
    expect(title).toBe('Collapse at the elbow');
    expect([...vertices].filter((vertex) => onHand[vertex] > 0.3)).toEqual([]);
  },
);

test('a sleeve that a clip shrinks to nothing was put away', async () => {
  const doc = await sleeved({ sleeve: () => [[LOOSE, 1]], pose: [[LOOSE, 'scale', [0, 0, 0]]] });
  doc.clips[0].tracks[0].values.fill(0);
  expect(find(doc)).toEqual([]);
});

test('the search gives the same findings, in the state that it is asked for', async () => {
  // Normalized, a lone half weight is whole. Left as it is, the arm follows only half way.
  const arm = (point) => smoothWeights(point).map(([joint, weight]) => [joint, weight / 2]);
  const doc = withRig(await sleeved({ arm }), { state: 'c' });
  expect(searchPoses(doc, CLIPS).findings).toEqual([]);
  const { findings } = searchPoses(doc, { ...CLIPS, state: 'c' });
  expect([findings[0].check, findings]).toEqual(['poke-through', find(doc, undefined, { state: 'c' })]);
});

test('a stray weight is offered Transfer and Rebind, and each is checked', async () => {
  const isStray = ([x, y]) => x > 0.1 && y < 0.25;
  const arm = (point) =>
    isStray(point)
      ? [
          [UPPER, 0.8],
          [HAND, 0.2],
        ]
      : smoothWeights(point);
  const doc = await sleeved({ as: 'none', arm, pose: [[HAND, 'rotation', turnAbout([1, 0, 0], 30)]] });
  const stray = checkShown(doc).find(({ check }) => check === 'stray');
  expect(repairsFor(stray).map(nameOfRepair)).toEqual(['Transfer', 'Rebind']);
  for (const offered of repairsFor(stray))
    expect((await repair(doc, [], stray, offered)).summary).toMatch(
      /: 15 vertices before, and none after\.$/,
    );
});

test('checking again tells of a fault that has only moved, and of what got worse', () => {
  const finding = (title, check, ...vertices) => ({
    title,
    check,
    severity: 'warning',
    count: vertices.length,
    vertices: Uint32Array.from(vertices),
  });
  const before = [finding('Elbow', 'collapse', 1, 2, 3), finding('Coat', 'tear', 7)];
  const after = [
    finding('Forearm', 'collapse', 3, 4),
    finding('Coat', 'tear', 7, 8),
    finding('Knee', 'collapse', 9),
  ];
  expect(recheck(before[0], before, after)).toEqual({
    summary: 'Elbow, checked again: 3 vertices before, and 2 vertices after.',
    remaining: Uint32Array.of(3, 4),
    worse: [
      {
        text: 'Worse than before: Coat (from 1 to 2 vertices), Knee (new, 1 vertex).',
        vertices: Uint32Array.of(7, 8, 9),
      },
    ],
  });
});
