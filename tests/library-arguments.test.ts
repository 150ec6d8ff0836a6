import { inspect } from 'node:util';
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
} from '../src/index.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { limbGlb, turnAbout } from './support/gltf.ts';

const bytes = limbGlb({ rings: 2, sides: 3 });
const character = await readCharacter(bytes);
const joints = () => [
  { name: 'upper', rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
  { name: 'lower', parent: 0, translation: [0, 1, 0] },
  { name: 'hand', parent: 1, translation: [0, 1, 0] },
];
const armRig = { version: 1, constraints: [{ kind: 'chain', name: 'Arm', root: 'upper', end: 'hand' }] };
const motion = {
  offsets: [
    [1, 0, 0],
    [1, 0, 0],
  ],
  times: [0, 1],
  rotations: [0, 0].map(() => [[0, 0, 0, 1], turnAbout([0, 0, 1], 60).map(Math.fround)]),
};
const limb = compressLimb(motion);

function solveArm(skeleton, goal, blend, time) {
  const solver = new RigSolver(skeleton, armRig);
  solver.set('Arm', 'goal', goal);
  solver.set('Arm', 'blend', blend);
  solver.solve(time);
  return [...solver.locals];
}

function play(data, time, tip, twist) {
  const [player, rotations] = [new LimbPlayer(data), data.bones.map(() => [0, 0, 0, 1])];
  player.sample(time, rotations);
  player.place(tip, twist);
  return [rotations, player.turns];
}

/** Each entry point, with sound arguments. */
const CALLS = [
  [
    'solveChain',
    solveChain,
    [[0, 1, 2].map((x) => [x, 0, 0]), [1, 1, 0], { up: [0, 5, 0], axis: [0, 0, 1], roll: 10 }],
  ],
  [
    'weighPoint',
    weighPoint,
    [
      [0, 1, 0],
      [{ head: [0, 0, 0], tail: [1, 0, 0], value: 1, strength: 1, range: [0, 2] }],
      'a',
      { falloff: 2, negatives: 'clamp' },
    ],
  ],
  ['RigSolver', solveArm, [joints(), [1, 1, 0], 1, 0]],
  ['compressLimb', compressLimb, [motion]],
  ['compressedBytes', compressedBytes, [limb]],
  ['LimbPlayer', play, [limb, 0.5, [1, 1, 0], 0]],
  ['pose', (options) => character.pose(options), [{ clip: 0, time: 0.5 }]],
  ['skin', (options) => character.skin(options), [{ clip: 0, time: 0.5, state: 'a' }]],
  ['weights', (vertex, state) => character.weights(vertex, state), [0, 'b']],
  ['check', (options) => character.check(options), [{ maxInfluences: 4 }]],
];

const isVector = (value) => Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);

/** Copies of `data`, in each of which one value at any depth has been replaced by one that `wrongsFor` gives. */
const variants = (data, wrongsFor) =>
  Object.entries(data).flatMap(([key, value]) =>
    [...wrongsFor(value), ...(typeof value === 'object' ? variants(value, wrongsFor) : [])].map((wrong) =>
      Object.assign(structuredClone(data), { [key]: wrong }),
    ),
  );

describe.each(CALLS)('%s', (_, call, sound) => {
  test('takes a typed array wherever it takes numbers', () => {
    const typed = (value) => (isVector(value) ? [Float64Array.from(value)] : []);
    for (const given of [sound, ...variants(sound, typed)])
      expect(call(...given)).toEqual(call.apply(null, sound));
  });

  test('refuses NaN anywhere, and a vector that is too short', () => {
    const wrongsFor = (value) => (isVector(value) && value.length > 2 ? [NaN, value.slice(0, 2)] : [NaN]);
    for (const given of variants(sound, wrongsFor))
      expect(() => call(...given), JSON.stringify(given)).toThrow(InputError);
  });

  test('gives a result without NaN or an InputError, whatever it is given', () => {
    for (const given of variants(sound, () => [null, undefined, 'x', {}, [], Infinity, 1e308])) {
      let outcome;
      try {
        outcome = inspect(call(...given), { depth: null, maxArrayLength: null });
      } catch (error) {
        outcome = error instanceof InputError ? 'refused' : `NaN or ${String(error)}`;
      }
      expect(outcome, inspect(given, { depth: null })).not.toContain('NaN');
    }
  });
});

test('a Float32Array is a goal', () =>
  expect(solveArm(joints(), Float32Array.of(1, 1, 0), 1)).toEqual(solveArm(joints(), [1, 1, 0], 1)));

test('a NaN in the input of a RigSolver is refused by name', () => {
  const solver = new RigSolver(joints(), armRig);
  solver.input[11] = NaN;
  expect(() => solver.solve()).toThrow(
    new InputError('input[11], which belongs to "lower", is not a finite number.'),
  );
});

test('a model and its side files may come as any kind of bytes, and as nothing else', async () => {
  const padded = Uint8Array.of(0, ...bytes);
  for (const given of [bytes.slice().buffer, new DataView(padded.buffer, 1), Buffer.from(bytes)])
    expect((await readCharacter(given)).skin()).toEqual(character.skin());

  const { json, bin } = splitGlb(bytes);
  json.buffers[0].uri = 'a.bin';
  const gltf = new TextEncoder().encode(JSON.stringify(json));
  expect((await readCharacter(gltf, { readSide: async () => bin.slice().buffer })).skin()).toEqual(
    character.skin(),
  );

  for (const given of [
    ['a.glb'],
    [],
    [new Blob([bytes])],
    [bytes, null],
    [gltf, { readSide: async () => 'text' }],
  ])
    await expect(readCharacter(...given)).rejects.toBeInstanceOf(InputError);
});

describe.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('names stored as %s and typed as %s', (storedForm, typedForm) => {
  const stored = (name) => name.normalize(storedForm);
  const typed = (name) => name.normalize(typedForm);
  const named = (change) =>
    limbGlb({
      rings: 2,
      sides: 3,
      change(json) {
        json.animations[0].name = stored('Plié');
        json.nodes[1].name = stored('épaule');
        change?.(json);
      },
    });

  test('find the clip, but an exact match wins', async () => {
    const one = await readCharacter(named());
    expect(one.pose({ clip: typed('Plié'), time: 1 })).toEqual(one.pose({ clip: 0, time: 1 }));
    const both = await readCharacter(named((json) => json.animations.push({ name: typed('Plié') })));
    expect(both.pose({ clip: typed('Plié'), time: 1 })).toEqual(both.pose());
  });

  test('find bones and clips from a rig file', async () => {
    const rigWith = (form) => ({
      version: 1,
      bones: { [form('épaule')]: { strength: 2, map: form('épaule') } },
      constraints: [{ kind: 'chain', root: form('épaule'), end: 'hand', goal: [1, 1, 0], blend: 0.5 }],
      keys: [
        {
          clip: form('Plié'),
          owner: 'bone',
          name: form('épaule'),
          field: 'rotation',
          keys: [{ time: 0, value: [20, 0, 0] }],
        },
      ],
    });
    const skinWith = async (form) =>
      (await readCharacter(named(), { rig: rigWith(form) })).skin({ clip: 0, state: 'a' });
    expect(await skinWith(typed)).toEqual(await skinWith(stored));
  });
});
