import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { fingersOf } from '../src/humanoid/fingers.ts';
import { recognize } from '../src/humanoid/recognize.ts';
import { pointInto } from '../src/math/affine.ts';
import { angleBetween } from '../src/math/direction.ts';
import { borrowClips, isClipLibrary } from '../src/merge/borrow-clips.ts';
import { playerOf } from '../src/merge/clips/performer.ts';
import { open, turnAbout } from './support/gltf.ts';
import { anyAxes, clipOf, jointsOf, skeletonGlb, WALK_SPEED } from './support/people.ts';
import {
  X,
  Y,
  person,
  walk,
  worldOf,
  at,
  line,
  turnBetween,
  fitOf,
  atRest,
  snakeCase,
} from './support/walking.ts';

describe('between humanoids', () => {
  test('limbs point as in the source, bones keep their lengths, the hips travel with the legs and feet stay', async () => {
    const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
    const builds = fc.record({
      thigh: between(0.25, 0.5),
      shin: between(0.25, 0.5),
      arm: between(0.15, 0.4),
      width: between(0.06, 0.15),
      drop: between(0, 1.25),
      spines: fc.integer({ min: 1, max: 6 }),
    });
    const sizes = fc.constantFrom(0.01, 1, 100);
    const property = fc.asyncProperty(
      builds,
      sizes,
      fc.nat(359),
      fc.nat(99),
      async (build, size, heading, seed) => {
        const armature = { scale: [size, size, size], rotation: turnAbout(Y, heading) };
        const { doc, method } = borrowClips(
          await person({ ...build, armature, axes: anyAxes(seed), rename: snakeCase }),
          walk,
        );
        const { angle, slide, plants } = fitOf(doc);
        expect([method, angle < 10, slide < 0.003, plants > 7]).toEqual(['humanoid', true, true, true]);
        expect(doc.clips[0].tracks.filter(({ path }) => path !== 'rotation')).toHaveLength(1);
        const travel = vec3d.distance(at(doc, 'hips', 0), at(doc, 'hips', 2)) / size;
        expect(travel).toBeCloseTo((2 * WALK_SPEED * (build.thigh + build.shin)) / 0.82, 2);
        // The left foot is down at 0.3 s.
        expect(at(doc, 'foot_l', 0.3)[1] / size).toBeCloseTo(0.09, 2);
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 15 });
  });

  test('fingers curl and hands turn alike from an A pose, even where no name says which finger is which', async () => {
    const rename = (name, i) => (/Thumb|Index|Middle/.test(name) ? `digit${i}` : name);
    const [named, unnamed] = [
      await person({ drop: 0.8, axes: anyAxes(1) }),
      await person({ drop: 0.8, rename }),
    ];
    expect(fingersOf(unnamed)).toEqual(fingersOf(named));
    const { doc } = borrowClips(named, walk);
    for (const [from, to] of [
      ['Index1', 'Index2'],
      ['Index2', 'Index3'],
      ['Thumb1', 'Thumb2'],
      ['Index1', 'Middle1'],
    ]) {
      const [own, other] = [doc, walk].map((one) => line(one, `LeftHand${from}`, `LeftHand${to}`, 0.4));
      expect(angleBetween(own, other)).toBeLessThan(0.01);
    }
  });

  test('a mirrored armature keeps its own left and right', async () => {
    const rename = (name) => name.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left'));
    const { doc } = borrowClips(
      await person({ armature: { scale: [-1, 1, 1] }, axes: anyAxes(2), rename }),
      walk,
    );
    expect(fitOf(doc).angle).toBeLessThan(1);
    expect(fitOf(borrowClips(await person(), doc).doc).angle).toBeLessThan(1);
  });

  test('a mirror that leaves the names as they were, and stretches, still walks forward on planted feet', async () => {
    const { doc } = borrowClips(await person({ armature: { scale: [-1, 1.25, 1] }, axes: anyAxes(2) }), walk);
    expect(at(doc, 'Hips', 2)[2]).toBeGreaterThan(0.9);
    expect(vec3d.distance(at(doc, 'RightFoot', 0.1), at(doc, 'RightFoot', 0.5))).toBeLessThan(0.002);
    expect(at(doc, 'RightLeg', 0.3)[2]).toBeGreaterThan(at(doc, 'RightFoot', 0.3)[2]);
  });

  test("limbs that hang from the armature, as in an export of Rigify's deforming bones, keep with the trunk", async () => {
    const places = { Arm: [0.18, 1.42], UpLeg: [0.09, 0.91] };
    const joints = jointsOf().map(([name, parent, offset]) => {
      const place = places[name.replace(/Left|Right/, '')];
      return place ? [name, null, [Math.sign(offset[0]) * place[0], place[1], 0]] : [name, parent, offset];
    });
    const { doc, method } = borrowClips(await person({ axes: anyAxes(9) }, joints), walk);
    expect([method, recognize(doc).fault]).toEqual([
      'humanoid',
      expect.stringContaining('limbs are not connected'),
    ]);
    for (const name of ['LeftHand', 'RightFoot', 'LeftShoulder', 'Head'])
      expect(vec3d.distance(at(doc, name, 0.8), at(walk, name, 0.8))).toBeLessThan(0.005);
  });

  test('a slide that no turn of the legs within the limit can stop is reported', async () => {
    const stilts = await person({ thigh: 0.15, shin: 0.15, width: 0.4 });
    const swivel = clipOf('Swivel', { Hips: [Y, 50] });
    expect(borrowClips(stilts, await person({ width: 0.02, change: swivel })).sliding).toEqual(['Swivel']);
    const taken = await person({
      thigh: 0.15,
      shin: 0.15,
      width: 0.4,
      change: clipOf('Swivel', { Head: [Y, 5] }),
    });
    expect(borrowClips(taken, await person({ width: 0.02, change: swivel })).sliding).toEqual(['Swivel#2']);
    expect(borrowClips(await person({ thigh: 0.3 }), walk).sliding).toEqual([]);
  });

  test('a source that is Z up, or that rests as a heap, gives the same walk', async () => {
    const { doc: lying } = borrowClips(await person({ armature: { rotation: turnAbout(X, 90) } }), walk);
    expect(fitOf(borrowClips(await person({ shin: 0.38 }), lying).doc).angle).toBeLessThan(5);

    // The file's own transforms all lie along X, and only the clip stands it up.
    const { doc } = borrowClips(await person({ axes: anyAxes(3) }), walk);
    const heap = await open(
      skeletonGlb(jointsOf(), {
        axes: anyAxes(3),
        bare: true,
        change: (json) => json.nodes.forEach((node) => delete node.rotation),
      }),
    );
    const library = { ...heap, clips: doc.clips };
    expect(fitOf(borrowClips(await person({ shin: 0.38 }), library).doc).angle).toBeLessThan(10);
  });

  test('a skeleton that was saved in mid-stride gives the walk that its rest pose would', async () => {
    const { doc } = borrowClips(await person({ axes: anyAxes(3) }), walk);
    const { rotations } = playerOf(doc.model)(doc.clips[0], 0.75);
    const change = (json) =>
      json.nodes.forEach(
        (node) => (node.rotation = [...rotations[doc.model.skeleton.names.indexOf(node.name)]]),
      );
    const library = { ...(await person({ axes: anyAxes(3), bare: true, change })), clips: doc.clips };
    const character = await person({ shin: 0.36 });
    const [result, wanted] = [library, walk].map((source) => borrowClips(character, source).doc);
    for (const name of ['LeftToeBase', 'RightToeBase', 'LeftHand', 'Head'])
      expect(vec3d.distance(at(result, name, 0.2), at(wanted, name, 0.2))).toBeLessThan(0.03);
  });

  test('one that was saved turned away, with ankles far higher than the character has, keeps its soles on the floor', async () => {
    const boots = jointsOf().map(([name, parent, offset]) => [
      name,
      parent,
      name.endsWith('ToeBase') ? [0, -0.2, 0.12] : offset,
    ]);
    const { doc } = borrowClips(await person({}, boots), walk);
    const { rotations } = playerOf(doc.model)(doc.clips[0], 0.75);
    const change = (json) => {
      json.nodes.forEach(
        (node) => (node.rotation = [...rotations[doc.model.skeleton.names.indexOf(node.name)]]),
      );
      Object.assign(json.nodes[0], { rotation: turnAbout(Y, 80), translation: [1, 0.9, 0] });
    };
    const library = { ...(await person({ bare: true, change }, boots)), clips: doc.clips };
    const character = await person({ shin: 0.36 });
    const [result, wanted] = [library, walk].map((source) => borrowClips(character, source).doc);
    for (const name of ['LeftFoot', 'LeftToeBase', 'RightToeBase', 'Hips'])
      expect(vec3d.distance(at(result, name, 1.2), at(wanted, name, 1.2))).toBeLessThan(0.01);
  });

  test('twist bones take their share, and extra bones of the back share its bend', async () => {
    const joints = [...jointsOf({ spines: 6 }), ['LeftForeArmTwist', 'LeftForeArm', [0.135, 0, 0]]];
    const { doc } = borrowClips(await person({}, joints), walk);
    expect(turnBetween(doc, 'LeftForeArm', 'LeftForeArmTwist', 0.3)).toBeCloseTo(30, 0);
    const steps = ['Spine', 'Spine1', 'Spine2', 'Spine3'].map((name, i) =>
      turnBetween(doc, name, `Spine${i + 1}`, 0.25),
    );
    for (const step of steps) expect(step).toBeCloseTo(turnBetween(walk, 'Spine', 'Spine1', 0.25) / 4, 1);
  });

  test('a foot and a prop that hang from the root move with the limbs that they belong to', async () => {
    const places = { Hips: [0, 0.96, 0], LeftFoot: [0.09, 0.09, 0] };
    const joints = [
      ['Root', null, [0, 0, 0]],
      ...jointsOf().map(([name, parent, offset]) =>
        places[name] ? [name, 'Root', places[name]] : [name, parent, offset],
      ),
      ['Prop', 'Root', [-0.72, 1.42, 0]],
      ['LeftPalm', 'LeftForeArm', [0.27, 0, 0.03]],
      ['Pedestal', 'Root', [0, 0, 0]],
    ];
    const { doc } = borrowClips(await person({ axes: anyAxes(4) }, joints), walk);
    const inHand = pointInto(worldOf(atRest(doc), 'LeftHand'), at(atRest(doc), 'LeftPalm'));
    expect(vec3d.distance(at(doc, 'LeftFoot', 0.8), at(walk, 'LeftFoot', 0.8))).toBeLessThan(0.005);
    expect(vec3d.distance(at(doc, 'Prop', 0.8), at(doc, 'RightHand', 0.8))).toBeLessThan(1e-4);
    expect(
      vec3d.distance(at(doc, 'LeftPalm', 0.8), vec3d.transformMat4(inHand, worldOf(doc, 'LeftHand', 0.8))),
    ).toBeLessThan(1e-4);
    expect(vec3d.length(at(doc, 'Pedestal', 0.8))).toBeLessThan(1e-6);
  });

  test('root motion stays on a root, and goes to the hips where there is none', async () => {
    const rooted = (build) => [
      ['Root', null, [0, 0, 0]],
      ...jointsOf(build).map(([name, parent, offset]) => [name, parent ?? 'Root', offset]),
    ];
    const change = (json, store) => {
      const samplers = [
        {
          input: store([0, 1], 'SCALAR'),
          output: store(
            [
              [0, 0, 0],
              [0, 0, 2],
            ],
            'VEC3',
          ),
        },
      ];
      json.animations = [{ samplers, channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] }];
    };
    const [library, half] = [await person({ change, bare: true }, rooted()), { thigh: 0.21, shin: 0.2 }];
    const [withRoot, without] = [await person({}, rooted(half)), await person(half)].map(
      (one) => borrowClips(one, library).doc,
    );
    for (const place of [at(withRoot, 'Root', 1), at(withRoot, 'Hips', 1), at(without, 'Hips', 1)])
      expect(place[2]).toBeCloseTo(1, 4);
  });

  test('a VRM animation plays on a VRM 0 through their maps, facing the way that the avatar does', async () => {
    const roles = { hips: 'Hips', spine: 'Spine', head: 'Head' };
    const parts = {
      UpperArm: 'Arm',
      LowerArm: 'ForeArm',
      Hand: 'Hand',
      UpperLeg: 'UpLeg',
      LowerLeg: 'Leg',
      Foot: 'Foot',
      ThumbMetacarpal: 'HandThumb1',
      ThumbProximal: 'HandThumb2',
      ThumbDistal: 'HandThumb3',
    };
    for (const side of ['Left', 'Right'])
      for (const [part, name] of Object.entries(parts)) roles[side.toLowerCase() + part] = side + name;
    const nodes = Object.entries(roles).map(([role, name]) => [
      role,
      jointsOf().findIndex(([one]) => one === name),
    ]);
    const declare = (json, name, humanBones) => {
      Object.assign(json, { extensionsUsed: [name], extensions: { [name]: { humanoid: { humanBones } } } });
      json.nodes.forEach((node, i) => (node.name = `${name.length}-${i}`));
    };
    const vrma = await person({
      bare: true,
      change(json, store) {
        clipOf('Reach', { LeftArm: [Y, -90], LeftHandThumb2: [Y, 40] })(json, store);
        declare(
          json,
          'VRMC_vrm_animation',
          Object.fromEntries(nodes.map(([role, node]) => [role, { node }])),
        );
      },
    });
    const inVersion0 = (role) =>
      role.replace('ThumbProximal', 'ThumbIntermediate').replace('Metacarpal', 'Proximal');
    const avatar = await person({
      armature: { rotation: turnAbout(Y, 180) },
      change: (json) =>
        declare(
          json,
          'VRM',
          nodes.map(([role, node]) => ({ bone: inVersion0(role), node })),
        ),
    });
    expect(isClipLibrary(avatar, vrma)).toBe(true);
    const { doc } = borrowClips(avatar, vrma);
    const name = (role) => `3-${String(new Map(nodes).get(role))}`;
    expect(angleBetween(line(doc, name('leftUpperArm'), name('leftHand'), 1), [0, 0, -1])).toBeLessThan(1e-3);
    expect(turnBetween(doc, name('leftThumbMetacarpal'), name('leftThumbProximal'), 1)).toBeCloseTo(40, 1);
  });
});
