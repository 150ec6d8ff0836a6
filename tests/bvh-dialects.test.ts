import { expect, test } from 'vitest';
import { quatd, vec3d } from 'wgpu-matrix';
import { angleOf, rotationOf } from '../src/math/rotation.ts';
import { DEGREE } from '../src/math/scalar.ts';
import { borrowClips } from '../src/merge/borrow-clips.ts';
import { asBvh } from './support/bvh-dialects.ts';
import { turnAbout } from './support/gltf.ts';
import { anyAxes, clipOf } from './support/people.ts';
import { at, bvh, person, walk, worldOf, X, Y, Z } from './support/walking.ts';

const actor = borrowClips(await person(), walk).doc;
const character = await person({ shin: 0.33, drop: 0.7, axes: anyAxes(4) });
const wanted = borrowClips(character, actor).doc;

/** Renames by a table of names without their side, in which `*` stands for one of `sides`. */
const renaming =
  (table, sides = ['Left', 'Right']) =>
  (name) => {
    const [, side, part] = /^(Left|Right)?(.*)/.exec(name);
    const own = table[part] ?? (side ? `*${part}` : part);
    return own.replaceAll('*', sides[side === 'Left' ? 0 : 1]).split('>');
  };
const digits = (table) =>
  Object.fromEntries(
    Object.entries(table).flatMap(([from, to]) => [1, 2, 3].map((i) => [`Hand${from}${i}`, to + String(i)])),
  );
/** Turns the bones that match about Z: those on the left by `degrees`, and those on the right the other way. */
const spread = (pattern, degrees) => (name) =>
  turnAbout(Z, pattern.test(name) ? (name.startsWith('Left') ? degrees : -degrees) : 0);

const DIALECTS = {
  'CMU, whose legs rest apart': {
    rename: renaming({ UpLeg: '*HipJoint>*UpLeg', Spine: 'LowerBack>Spine', Neck: 'Neck>Neck1' }),
    rests: spread(/Leg|Foot|Toe/, 20),
    unit: 17.7,
    order: 'ZYX',
  },
  'Mixamo, with positions on every joint': { rename: (name) => `mixamorig:${name}`, positions: 'offsets' },
  'positions of zero on every joint': { positions: 'zeros', order: 'YXZ' },
  Rokoko: {
    rename: renaming({
      UpLeg: '*Thigh',
      Leg: '*Shin',
      ToeBase: '*Toe',
      ...digits({ Thumb: '*Finger1_', Index: '*Finger2_', Middle: '*Finger3_' }),
    }),
    positions: 'offsets',
    order: 'YXZ',
  },
  Daz: {
    rename: renaming(
      {
        Hips: 'hip',
        Spine: 'abdomen',
        Spine1: 'abdomen2',
        Spine2: 'chest',
        Neck: 'neck',
        Head: 'head',
        Shoulder: '*Collar',
        Arm: '*Shldr',
        UpLeg: '*Buttock>*Thigh',
        Leg: '*Shin',
        ToeBase: '*Toe',
        ...digits({ Thumb: '*Thumb', Index: '*Index', Middle: '*Mid' }),
      },
      ['l', 'r'],
    ),
    order: 'XZY',
  },
  'Biovision, whose arms rest at its sides': {
    rename: renaming({
      Shoulder: '*Collar',
      Arm: '*Shoulder',
      ForeArm: '*Elbow',
      Hand: '*Wrist',
      UpLeg: '*Hip',
      Leg: '*Knee',
      Foot: '*Ankle',
      ...digits({ Thumb: '*Thumb', Index: '*Index', Middle: '*Middle' }),
    }),
    rests: spread(/Arm|Hand/, -90),
    unit: 39.37,
  },
  'a 3ds Max biped, with spaces and Z up': {
    rename: renaming(
      {
        Hips: 'Bip01 Pelvis',
        Head: 'Bip01 Head',
        Shoulder: '*Clavicle',
        Arm: '*UpperArm',
        UpLeg: '*Thigh',
        Leg: '*Calf',
      },
      ['Bip01 L ', 'Bip01 R '],
    ),
    world: turnAbout(X, 90),
  },
  'Blender, in metres with Z up': { world: turnAbout(X, 90), unit: 1, order: 'XYZ', positions: 'offsets' },
  'Z up, facing +Y': { world: quatd.multiply(turnAbout(X, 90), turnAbout(Y, 180)) },
  'Z up, facing +X': { world: quatd.multiply(turnAbout(X, 90), turnAbout(Y, 90)) },
  'Y down, as a camera sees it': { world: turnAbout(X, 180), unit: 1000 },
};

test.each(Object.keys(DIALECTS))('the same walk comes of a BVH file in the manner of: %s', async (name) => {
  const { doc, method } = borrowClips(character, await bvh(asBvh(actor, DIALECTS[name])));
  expect(method).toBe('humanoid');
  for (const joint of ['Hips', 'Head', 'LeftHand', 'RightHandIndex3', 'LeftFoot', 'RightToeBase']) {
    for (const time of [0.3, 1.8]) {
      const [own, other] = [doc, wanted].map((one) => rotationOf(worldOf(one, joint, time)));
      expect(angleOf(quatd.multiply(quatd.conjugate(own), other)) / DEGREE, joint).toBeLessThan(2);
      expect(vec3d.distance(at(doc, joint, time), at(wanted, joint, time)), joint).toBeLessThan(0.01);
    }
  }
});

test('a take with Z up that lies on its back for most of its length starts on its feet', async () => {
  const falling = await person({ change: clipOf('Fall', { Hips: [X, -130] }) });
  const { doc } = borrowClips(character, await bvh(asBvh(falling, { world: turnAbout(X, 90) })));
  expect(at(doc, 'Head', 0)[1] - at(doc, 'LeftFoot', 0)[1]).toBeGreaterThan(1.3);
});
