// Each export, option and member that the release documents, with one effect of it.
import { describe, expect, test } from 'vitest';
import {
  compressedBytes,
  compressLimb,
  InputError,
  LimbPlayer,
  readCharacter,
  RigSolver,
  solveChain,
  weighPoint,
} from '../../src/index.ts';
import { chunksOf, fixture, gap, RIG_FILE } from './fixtures.ts';

const expectNear = (found, wanted, tolerance = 1e-6) => expect(gap(found, wanted)).toBeLessThan(tolerance);
const headOf = (matrix) => matrix.slice(12, 15);

describe('readCharacter', () => {
  test('gives bones, clips, vertices and notices, and poses by name or index', async () => {
    const figure = await readCharacter(fixture('figure.glb'));
    expect(figure).toMatchObject({
      bones: expect.arrayContaining(['hips', 'hand.L']),
      clips: [{ name: 'Wave', start: 0, end: 1 }, { name: 'Kick' }],
      vertexCount: 176,
      notices: [],
    });
    expectNear(headOf(figure.pose().get('hand.L')), [0.7, 1.45, 0]);
    expectNear(headOf(figure.pose({ clip: 'Wave', time: 1 }).get('hips')), [0.05, 0.9, 0.02]);
    expect(figure.pose({ clip: 1 })).toEqual(figure.pose({ clip: 'Kick', time: 0 }));
    const { positions, normals } = figure.skin();
    expect([positions.length, normals.length]).toEqual([3 * 176, 3 * 176]);
  });

  test('gives the weights of a vertex under a state, and findings', async () => {
    const figure = await readCharacter(fixture('figure.sinew.glb'));
    const lone = figure.check().find(({ check }) => check === 'lone-partial');
    expect(lone).toMatchObject({
      severity: 'warning',
      message: expect.any(String),
      bones: expect.any(Array),
    });
    expect(lone.count).toBe(lone.vertices.length);
    const weights = (state) => [...figure.weights(lone.vertices.at(-1), state).values()];
    expectNear(weights('b'), [1]);
    expect(weights('c')[0]).toBeLessThan(0.9);

    const checks = (options) => figure.check(options).map(({ check }) => check);
    expect(checks()).not.toContain('influence-count');
    expect(checks({ maxInfluences: 1 })).toContain('influence-count');
  });

  test('reads side files with readSide', async () => {
    const { json, bin } = chunksOf(fixture('figure.glb'));
    json.buffers[0].uri = 'figure.bin';
    const readSide = async (path) => (path === 'figure.bin' ? bin : undefined);
    const figure = await readCharacter(new TextEncoder().encode(JSON.stringify(json)), { readSide });
    expect(figure.vertexCount).toBe(176);
  });

  test('refuses bad input with an InputError that gives the name', async () => {
    const reading = readCharacter(Uint8Array.of(1, 2, 3), { name: 'broken.glb' });
    await expect(reading).rejects.toBeInstanceOf(InputError);
    await expect(reading).rejects.toThrow('broken.glb');
  });
});

test('weighPoint follows the states, the settings of a bone and the options', () => {
  const weigh = (state, near = {}, options = {}) => {
    const bones = [
      { head: [0, 0, 0], tail: [2, 0, 0], value: 0.2, ...near },
      { head: [0, 3, 0], tail: [1, 3, 0], value: 0.2 },
    ];
    return weighPoint([0.5, 1, 0], bones, state, { falloff: 2, ...options });
  };
  expectNear(weigh('a'), [0.8, 0.2]);
  expectNear(weigh('b'), [0.5, 0.5]);
  expectNear(weigh('c'), [0.2, 0.2]);
  expectNear(weigh('a', {}, { falloff: 1 }), [2 / 3, 1 / 3]);
  expectNear(weigh('a', { strength: 0.25 }), [0.5, 0.5]);
  expectNear(weigh('a', { scaleByLength: true }), [8 / 9, 1 / 9]);
  expectNear(weigh('a', { range: [0.1, 0.5] }), [0, 1]);
  expect(weigh('b', { state: 'c' })[0]).toBeCloseTo(0.2);
  expectNear(weigh('b', { value: -0.2 }), [0, 1]);
  expectNear(weigh('b', { value: -0.2 }, { negatives: 'absolute' }), [-0.5, 0.5]);
  expectNear(weigh('b', { value: -0.1 }, { negatives: 'signed' }), [-1, 2]);

  const five = [1, 2, 3, 4, 5].map((value) => ({ head: [0, 0, 0], tail: [1, 0, 0], value }));
  expectNear(weighPoint([0, 1, 0], five, 'b', { fasterBones: true }), [0, 0.1, 0.2, 0.3, 0.4]);
});

test('solveChain bends toward an up point or about an axis, and rolls', () => {
  const straight = [0, 1, 2].map((x) => [x, 0, 0]);
  const solve = (options) => solveChain(straight, [1.2, 0, 0], options);
  const { joints, turns } = solve({ up: [0, 5, 0] });
  expectNear(joints.flat(), [0, 0, 0, 0.6, 0.8, 0, 1.2, 0, 0]);
  expectNear(turns[0], [0, 0, Math.sqrt(0.2), Math.sqrt(0.8)]);
  expectNear(solve({ axis: [0, 1, 0] }).joints[1], [0.6, 0, -0.8]);
  expectNear(solve({ up: [0, 5, 0], roll: 90 }).joints[1], [0.6, 0, 0.8]);
  expect(() => solveChain([], [0, 0, 0])).toThrow(InputError);
});

test('RigSolver takes input and fields, and gives locals and world matrices', () => {
  const joints = [
    { name: 'upper', rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
    { name: 'lower', parent: 0, translation: [0, 1, 0] },
    { name: 'hand', parent: 1, translation: [0, 1, 0] },
  ];
  const arm = { kind: 'chain', name: 'Arm', root: 'upper', end: 'hand' };
  const solver = new RigSolver(joints, { version: 1, constraints: [arm] });
  solver.input[1] = 0.5;
  solver.set('Arm', 'goal', [1, 1.5, 0]);
  solver.solve();
  expectNear(headOf(solver.world[2]), [1, 1.5, 0]);
  expect([solver.input.length, solver.locals.length, solver.locals[1]]).toEqual([30, 30, 0.5]);
  // The elbow is at a right angle.
  expect(Math.abs(solver.locals[16])).toBeCloseTo(Math.SQRT1_2);
  expect(() => solver.set('Leg', 'goal', [0, 0, 0])).toThrow(InputError);
});

test('a compressed limb is small, survives JSON and plays back', () => {
  const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const times = Array.from({ length: 31 }, (_, frame) => frame / 30);
  const limb = compressLimb({
    offsets: [
      [0.45, 0, 0],
      [0.4, 0, 0],
    ],
    times,
    rotations: times.map((time) => [aboutZ(-time), aboutZ(0.5 + time)]),
  });
  expect(compressedBytes(limb)).toBeLessThanOrEqual(548);
  const rotations = [aboutZ(0), aboutZ(0)];
  new LimbPlayer(JSON.parse(JSON.stringify(limb))).sample(0.5, rotations);
  expectNear(rotations.flat(), [...aboutZ(-0.5), ...aboutZ(1)], 1e-3);
});

test('LimbPlayer plays a limb that the release compressed', () => {
  const [{ data }] = JSON.parse(RIG_FILE).limbs;
  const rotations = [0, 1].map(() => [0, 0, 0, 1]);
  new LimbPlayer(data).sample(0.5, rotations);
  const half = (50 * Math.PI) / 360;
  expectNear(rotations[0], [0, 0, Math.sin(half), Math.cos(half)], 1e-2);
});
