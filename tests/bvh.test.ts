import fc from 'fast-check';
import { AnimationMixer, Group, Vector3 } from 'three';
import { BVHLoader } from 'three/examples/jsm/loaders/BVHLoader.js';
import { expect, test } from 'vitest';
import { playerOf } from '../src/merge/clips/performer.ts';
import { InputError } from '../src/model/input-error.ts';
import { open } from './support/gltf.ts';
import { validatorErrors } from './support/measure.ts';
import { walkBvh } from './support/people.ts';

const WALK = walkBvh({ seconds: 1 });
const read = (text) => open(new TextEncoder().encode(text), 'take 1.bvh');

test.each([
  'Zrotation Xrotation Yrotation',
  'Xrotation Yrotation Zrotation',
  'Yrotation Zrotation Xrotation',
])('a BVH file with the channels %s moves as in three.js, and becomes valid glTF', async (order) => {
  const text = WALK.replaceAll('Zrotation Xrotation Yrotation', order);
  const { model, clips, source } = await read(text);
  expect([clips.map(({ name, end }) => [name, end]), await validatorErrors(source)]).toEqual([
    [['take 1', 1]],
    [],
  ]);

  const { skeleton, clip } = new BVHLoader().parse(text);
  const root = new Group().add(skeleton.bones[0]);
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.setTime(0.3);
  const { world } = playerOf(model)(clips[0], 0.3);
  for (const name of ['LeftHandIndex3', 'RightToeBase', 'Head']) {
    const theirs = root.getObjectByName(name).getWorldPosition(new Vector3()).multiplyScalar(0.01);
    expect(
      theirs.distanceTo(new Vector3().fromArray(world[model.skeleton.names.indexOf(name)], 12)),
    ).toBeLessThan(1e-4);
  }
});

test.each([
  ['Windows line ends and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
  [
    'tabs, blank lines and braces on the same line',
    (text) => text.replaceAll('\n{', '{').replaceAll(' ', '\t').replaceAll('\n', ' \n\n'),
  ],
  [
    'keywords in other cases',
    (text) => text.replace(/HIERARCHY|OFFSET|End Site|Frame Time|Xrotation/g, (word) => word.toLowerCase()),
  ],
])('%s change nothing', async (_, change) => {
  expect((await read(change(WALK))).source).toEqual((await read(WALK)).source);
});

test('frames that are missing are said, and a declared count is never trusted', async () => {
  const cut = await read(WALK.slice(0, -40));
  expect(cut.clips[0].tracks[0].times).toHaveLength(30);
  expect(cut.model.notices.join(' ')).toMatch(/last frame .* cut short.*should have 31 frames, but has 30/);
  const boast = await read(WALK.replace('Frames: 31', 'Frames: 4000000000'));
  expect(boast.model.notices[0]).toBe('Its clip should have 4,000,000,000 frames, but has 31.');
});

test.each([
  [WALK.slice(0, WALK.indexOf('JOINT Neck')), /cut short/],
  [WALK.replace('OFFSET 0.0000', 'OFFSET 0,0000'), /line 4 has "0,0000" where a number with a decimal point/],
  [WALK.replace('Xposition', 'Wposition'), /line 5 has "Wposition" where a channel/],
  [WALK.replace(/Frame Time: .*/, 'Frame Time: 0'), /gives a frame 0 seconds/],
  [WALK.replace(/(Frame Time: .*\n)\S+ /, '$1'), /has 122 numbers, but the joints have 123 channels/],
  [WALK.replace(/(Frame Time: .*\n)\S+/, '$1nan'), /has "nan" where a number/],
  [`HIERARCHY\nROOT a\n{\n${'JOINT b\n{\n'.repeat(20_000)}`, /nodes, and the limit is 16384/],
])('a damaged file is refused with its cause (%#)', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test('whatever is cut out of a file, it opens or is refused by name', async () => {
  const place = fc.nat(WALK.indexOf('MOTION') + 200);
  const property = fc.asyncProperty(place, fc.nat(60), async (at, length) => {
    const outcome = await read(WALK.slice(0, at) + WALK.slice(at + length)).catch((error) => error);
    if (outcome instanceof Error)
      expect([outcome instanceof InputError, /malformed/.test(outcome.message)]).toEqual([true, false]);
    else expect(outcome.model.skeleton.defaultPose.every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
