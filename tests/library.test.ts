import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { pack, unpack } from '../src/formats/share/pack.ts';
import * as library from '../src/index.ts';
import { localOf } from '../src/model/skeleton/pose.ts';
import { gap } from './support/measure.ts';
import { BUILT_IN_PATH } from './support/shared.ts';

const { InputError, readCharacter, RigSolver, solveChain, weighPoint } = library;
const RUSTY = await openPath(BUILT_IN_PATH);

test('the exports are those that are documented', () => {
  expect(Object.keys(library).sort()).toEqual([
    'InputError',
    'LimbPlayer',
    'RigSolver',
    'addCorrectiveJoints',
    'bindWeights',
    'compressLimb',
    'compressedBytes',
    'fitWeights',
    'readCharacter',
    'solveChain',
    'transferWeights',
    'weighPoint',
  ]);
});

test('a skeleton without its mesh is recognized, and its wrist arrives as that of the character does', async () => {
  const { names, parents, defaultPose } = RUSTY.model.skeleton;
  const joints = names.map((name, node) => {
    const [translation, rotation, scale] = localOf(defaultPose, node);
    return { name, parent: parents[node], translation, rotation, scale };
  });
  const position = [0.9, 0.8, 0.5];
  const rigWith = (leftWrist) => ({
    version: 1,
    constraints: [{ kind: 'body', name: 'Body', effectors: { leftWrist } }],
  });
  const solver = new RigSolver(joints, rigWith({ reachT: 1, pull: 1 }));
  solver.set('Body', 'effectors.leftWrist.position', position);
  solver.solve();
  const character = await readCharacter(readFileSync(BUILT_IN_PATH), {
    rig: rigWith({ position, reachT: 1, pull: 1 }),
  });
  for (const hand of [solver.world[names.indexOf('hand.L')], character.pose().get('hand.L')])
    expect(gap(hand.subarray(12, 15), position)).toBeLessThan(1e-4);
});

test('bad input is an InputError that names it', async () => {
  const arm = { kind: 'chain', name: 'Arm', root: 'a', end: 'b' };
  const joints = [{ name: 'a' }, { name: 'b', parent: 0, translation: [1, 0, 0] }];
  const solver = new RigSolver(joints, { version: 1, constraints: [arm] });
  const character = await readCharacter(readFileSync(BUILT_IN_PATH));
  for (const [attempt, text] of [
    [() => solveChain([[0, 0, 0]], [1, 0, 0]), 'two joints'],
    [
      () =>
        solveChain(
          [
            [0, 0, 0],
            [1, 0],
          ],
          [1, 0, 0],
        ),
      'three finite numbers',
    ],
    [() => weighPoint([0, 0, 0], [], 'B'), 'no state "B"'],
    [() => new RigSolver([{ name: 'a', parent: 0 }], { version: 1 }), 'earlier joint'],
    [() => new RigSolver(joints, { version: 1, constraints: [{ ...arm, end: 'c' }] }), '"c"'],
    [() => solver.set('Leg', 'goal', [0, 0, 0]), '"Leg"'],
    [() => solver.set('Arm', 'gaol', [0, 0, 0]), '"gaol"'],
    [() => solver.set('Arm', 'goal', 1), 'three numbers'],
    [() => character.pose({ clip: 'Run' }), 'no clip "Run"'],
    [() => character.weights(1e6), 'no vertex'],
  ]) {
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(text);
  }
  await expect(readCharacter(new Uint8Array(9), { name: 'x.glb' })).rejects.toThrow('Cannot open x.glb');
});

test('a document survives being packed for a shared page', async () => {
  const { maps, rig, model } = RUSTY;
  const data = {
    maps,
    rig,
    skeleton: model.skeleton,
    odd: [-Infinity, NaN, null, new Map([['$map', '</script>']])],
  };
  expect(await unpack(await pack(data))).toEqual(data);
  expect(await unpack(await pack(Buffer.from('abc')))).toEqual(Uint8Array.of(97, 98, 99));
});
