import { describe, expect, test } from 'vitest';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { DUAL_QUATERNION_NOTICE } from '../src/formats/gltf/dual-quaternions.ts';
import { saveProject } from '../src/formats/project.ts';
import { readCharacter } from '../src/index.ts';
import { engineSkinning } from '../src/weights/pane.ts';
import { skinMesh, Skinner } from '../src/weights/skin.ts';
import { armRecords, binaryFbx, doubles } from './support/fbx.ts';
import { limbGlb, open, turnAbout } from './support/gltf.ts';
import { gap } from './support/measure.ts';
import { forSeeds, randomRig } from './support/rigs.ts';
import { arm, withRig } from './support/scenes.ts';
import { twistedLimbGlb } from './support/twisted-limb.ts';

const END = { source: 0, time: 1 };
const posed = (doc, state, blending = 'dq', moment = END) =>
  skinMesh(doc, poseAt(doc, moment), state, blending).positions;

describe('on an elbow that is bent 90°', () => {
  /** The middle vertex lies 0.1 from the joint. How far from it that ends up, and how far it has turned, in degrees. */
  function atJoint(doc, state) {
    const [x, y] = posed(doc, state).slice(3);
    return { radius: Math.hypot(x - 1, y), angle: (Math.atan2(x - 1, -y) * 180) / Math.PI };
  }
  /** Where a share of the bend's quaternion, and the rest of none, comes to. */
  const turnedBy = (share) => ({
    radius: expect.closeTo(0.1, 6),
    angle: expect.closeTo(
      (360 / Math.PI) * Math.atan2(share * Math.SQRT1_2, 1 - share + share * Math.SQRT1_2),
      4,
    ),
  });
  const weighted = (upper, forearm) => arm({ upper: [1, upper, 0], forearm: [0, forearm, 1] });

  test('equal weights turn a vertex halfway, at its full distance', () => {
    expect(atJoint(arm(), 'b')).toEqual({ radius: expect.closeTo(0.1, 6), angle: expect.closeTo(45, 4) });
  });

  test("state C's remainder is one more bone, which stays at rest", () => {
    expect(atJoint(weighted(0, 0.25), 'c')).toEqual(turnedBy(0.25));
    expect(atJoint(weighted(0, 1.5), 'c')).toEqual(turnedBy(1.5));
  });

  test('a negative weight turns away from its bone, whichever bone has it', () => {
    const signed = (doc) => withRig(doc, { negatives: 'signed' });
    expect(atJoint(signed(weighted(-0.5, 1.5)), 'c')).toEqual(turnedBy(1.5));
    expect(atJoint(signed(weighted(1.5, -0.5)), 'c')).toEqual(turnedBy(-0.5));
  });

  test('weight that an engine leaves missing pulls toward the origin, as in linear blending', () => {
    const doc = arm({ upper: [0, 0, 0], forearm: [0, 0, 0.5] });
    const skinner = new Skinner({ ...engineSkinning({ state: 'c', raw: true }), blending: 'dq', doc });
    skinner.setPose(poseAt(doc, END));
    expect([...skinner.skin(2)]).toEqual([0.45, 0.25, 0].map((part) => expect.closeTo(part, 6)));
  });
});

test('a vertex with one bone goes where linear blending puts it, under any scale', () => {
  forSeeds(10, (next) => {
    const scales = [1, 3 * next(), -next(), 1, 0];
    const doc = randomRig({ seed: Math.floor(1e6 * next()), vertices: 60, influences: 1, scales });
    expect(gap(posed(doc, 'b'), posed(doc, 'b', 'linear'))).toBeLessThan(1e-9);
  });
});

test('the bind pose moves nothing, whatever the weights', () => {
  const doc = randomRig({ vertices: 100, negative: true, rig: { negatives: 'signed' } });
  const { positions } = doc.model.parts[0];
  expect(gap(posed(doc, 'c', 'dq', { source: 'bind', time: 0 }), positions)).toBeLessThan(1e-9);
});

test("the armature's scale is the character's, and changes no shape", async () => {
  const pose = { lower: { rotation: turnAbout([0, 0, 1], 120) } };
  const scale = [-0.001, 0.002, 0.003];
  const plain = posed(await open(twistedLimbGlb({ pose })), 'b');
  const scaled = posed(await open(twistedLimbGlb({ pose: { ...pose, armature: { scale } } })), 'b');
  expect(
    gap(
      scaled.map((part, i) => part / Math.fround(scale[i % 3])),
      plain,
    ),
  ).toBeLessThan(1e-9);
});

test('a bone or an armature that is scaled to nothing leaves every number finite', async () => {
  for (const name of ['lower', 'armature']) {
    const doc = await open(twistedLimbGlb({ pose: { [name]: { scale: [0, 0, 0] } } }));
    expect(posed(doc, 'b').every(Number.isFinite)).toBe(true);
  }
});

test('the library blends either way, and refuses any other', async () => {
  const character = await readCharacter(limbGlb());
  const doc = await open(limbGlb());
  const when = { clip: 0, time: 1 };
  expect(character.skin({ ...when, blend: 'dq' }).positions).toEqual(posed(doc, 'b'));
  expect(character.skin(when).positions).toEqual(posed(doc, 'b', 'linear'));
  expect(gap(posed(doc, 'b'), posed(doc, 'b', 'linear'))).toBeGreaterThan(0.04);
  expect(() => character.skin({ blend: 'toString' })).toThrow('There is no blending method "toString"');
});

test.each([
  ['DualQuaternion', [], true],
  ['Blend', [0, 0.5, 1, 0], true],
  ['Blend', [0, 0, 0, 0], false],
  ['Linear', [1, 1, 1, 1], false],
])('an FBX skin of type %s with blend weights %j is remembered in a project', async (kind, weights, asks) => {
  const skinning = [['SkinningType', [kind]], doubles('BlendWeights', weights)];
  const doc = await open(binaryFbx(armRecords({ skinning })), 'arm.fbx');
  const reopened = await open(saveProject(doc));
  for (const { model } of [doc, reopened]) expect(model.notices.includes(DUAL_QUATERNION_NOTICE)).toBe(asks);
});
