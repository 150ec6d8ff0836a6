import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { poseCommand } from '../src/cli/pose.ts';
import { EFFECTORS } from '../src/constraints/body/settings.ts';
import { exportGlb } from '../src/formats/export.ts';
import { record } from '../src/formats/fbx/out/records.ts';
import { openFile } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { writeRigFile } from '../src/formats/rig-file.ts';
import { characterOf } from '../src/library/character.ts';
import { mannequin } from './support/mannequin.ts';
import { skeletonGlb } from './support/people.ts';
import { heads, matrices, rigged } from './support/posing.ts';
import { forSeeds } from './support/rigs.ts';

const pick = (next, list) => list[Math.floor(next() * list.length)];

test('full body stays finite on a blockout, whose round numbers make exact ties', () => {
  const plain = mannequin();
  const joints = heads(plain);
  forSeeds(300, (next) => {
    const round = () => [0, 1, 2].map(() => Math.round(200 * next() - 100) / 100);
    const chosen = EFFECTORS.filter((name) => next() < (name === 'hips' ? 0.7 : 0.15));
    const effectors = chosen.map((name) => [
      name,
      {
        position: pick(next, [null, round(), round(), pick(next, joints)]),
        reachT: 1,
        pull: pick(next, [0, 1, 0.5]),
      },
    ]);
    const body = { kind: 'body', effectors: Object.fromEntries(effectors), gravity: pick(next, [0, 0, 1]) };
    const doc = rigged(plain, {
      constraints: [{ ...body, floorContact: next() < 0.3, balance: next() < 0.5 }],
    });
    expect(matrices(doc).every(Number.isFinite)).toBe(true);
  });
});

const JOINTS = Array.from({ length: 40 }, (_, i) => [`j${i}`, i > 0 ? `j${i - 1}` : null, [0, 0.1, 0]]);
const OVERFLOWING = {
  pose: Object.fromEntries(JOINTS.map(([name]) => [name, { scale: [1e12, 1e12, 1e12] }])),
};

test('a pose that overflows is refused by the command and the library, and nothing is written', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sinew-'));
  const [model, rig] = ['a.glb', 'a.rig.json'].map((name) => join(folder, name));
  writeFileSync(model, skeletonGlb(JOINTS));
  writeFileSync(rig, JSON.stringify({ version: 1, ...OVERFLOWING }));
  for (const out of ['a.obj', 'a.json'].map((name) => join(folder, name))) {
    const posing = poseCommand().parseAsync([model, '--rig', rig, '--out', out], { from: 'user' });
    await expect(posing).rejects.toThrow('not finite');
    expect(existsSync(out)).toBe(false);
  }
  rmSync(folder, { recursive: true });
  const character = characterOf(rigged(await openFile('a.glb', skeletonGlb(JOINTS)), OVERFLOWING));
  expect(() => character.pose()).toThrow('"j25" has a number that is not finite');
  expect(() => character.skin()).toThrow('not finite');
});

test('an export refuses a number that a float cannot hold', async () => {
  const doc = await openFile('a.glb', skeletonGlb(JOINTS, { armature: { scale: [1e-4, 1e-4, 1e-4] } }));
  const pose = { j1: {} };
  const { rig } = rigged(doc, { pose });
  const far = {
    ...doc,
    rig: { ...rig, pose: new Map([['j1', { ...rig.pose.get('j1'), translation: [1e36, 0, 0] }]]) },
  };
  expect(() => exportGlb(far, { state: 'b', bakeClips: true })).toThrow('not finite');
  expect(() => record('Weights', [Float64Array.of(NaN)])).toThrow('not finite');
});

test('a rig that is not finite is not saved, since the file would not open', async () => {
  const doc = await openFile('a.glb', skeletonGlb(JOINTS));
  const rig = { ...doc.rig, pose: new Map([['j1', { rotation: [NaN, 0, 0] }]]) };
  expect(() => saveProject({ ...doc, rig })).toThrow('The rig has a number that is not finite');
  expect(() => writeRigFile(rig)).toThrow('The rig has a number that is not finite');
});
