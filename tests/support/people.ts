// People of any build, names, axes and rest pose, and a walk for them in BVH.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { decompose } from '../../src/math/affine.ts';
import { glbOf, primitiveOf, turnAbout } from './gltf.ts';

/** Name, parent and offset, in a T pose that faces +Z. */
export function jointsOf({ thigh = 0.42, shin = 0.4, arm = 0.27, width = 0.09, spines = 3, drop = 0 } = {}) {
  const back = Array.from({ length: spines }, (_, i) => `Spine${i || ''}`);
  const joints = [
    ['Hips', null, [0, thigh + shin + 0.14, 0]],
    ...back.map((name, i) => [name, back[i - 1] ?? 'Hips', [0, 0.36 / spines, 0]]),
    ['Neck', back.at(-1), [0, 0.15, 0]],
    ['Head', 'Neck', [0, 0.09, 0]],
  ];
  for (const [side, x] of [
    ['Left', 1],
    ['Right', -1],
  ]) {
    const out = (length, z = 0) => [x * length * Math.cos(drop), -length * Math.sin(drop), z];
    const add = (name, parent, offset) =>
      joints.push([
        side + name,
        joints.some(([one]) => one === side + parent) ? side + parent : parent,
        offset,
      ]);
    add('Shoulder', back.at(-1), [0.05 * x, 0.1, 0]);
    add('Arm', 'Shoulder', [0.13 * x, 0, 0]);
    add('ForeArm', 'Arm', out(arm));
    add('Hand', 'ForeArm', out(arm));
    for (const [finger, length, z] of [
      ['Thumb', 0.03, 0.04],
      ['Index', 0.09, 0.02],
      ['Middle', 0.09, -0.01],
    ])
      for (const i of [1, 2, 3])
        add(
          `Hand${finger}${i}`,
          i === 1 ? 'Hand' : `Hand${finger}${i - 1}`,
          i === 1 ? out(length, z) : out(0.03, z > 0.03 ? 0.02 : 0),
        );
    add('UpLeg', 'Hips', [width * x, -0.05, 0]);
    add('Leg', 'UpLeg', [0, -thigh, 0]);
    add('Foot', 'Leg', [0, -shin, 0]);
    add('ToeBase', 'Foot', [0, -0.07, 0.12]);
  }
  return joints;
}

/**
 * A skinned GLB with a speck on each joint, unless it is `bare`. `axes` gives each joint's rotation in the world,
 * and `armature` is the node above them all.
 */
export function skeletonGlb(
  joints,
  {
    rename = (name) => name,
    axes = (_i) => [0, 0, 0, 1],
    armature = {},
    bare = false,
    change = (_json, _store) => {},
  } = {},
) {
  const index = (name) => joints.findIndex(([one]) => one === name);
  const heads = [];
  for (const [, parent, offset] of joints) heads.push(vec3d.add(heads[index(parent)] ?? [0, 0, 0], offset));
  const worlds = heads.map((head, i) => mat4d.multiply(mat4d.translation(head), mat4d.fromQuat(axes(i))));
  const childrenOf = (name) => joints.flatMap(([, parent], i) => (parent === name ? [i] : []));
  const nodes = joints.map(([name, parent], i) => {
    const [translation, rotation] = [
      [0, 0, 0],
      [0, 0, 0, 1],
    ];
    const local = mat4d.multiply(mat4d.inverse(worlds[index(parent)] ?? mat4d.identity()), worlds[i]);
    decompose(local, translation, rotation, [1, 1, 1]);
    const children = childrenOf(name);
    return { name: rename(name, i), translation, rotation, ...(children.length > 0 && { children }) };
  });
  nodes.push({ name: 'Armature', children: childrenOf(null), ...armature });
  return glbOf((store) => {
    const json = { scene: 0, scenes: [{ nodes: [joints.length] }], nodes };
    if (!bare) {
      const corners = [
        [0, 0, 0],
        [0.02, 0, 0],
        [0, 0.02, 0],
      ];
      const positions = heads.flatMap((head) => corners.map((corner) => [...vec3d.add(head, corner)]));
      const shape = { positions, normals: positions.map(() => [0, 0, 1]), indices: [...positions.keys()] };
      const weights = (position) => [[Math.floor(positions.indexOf(position) / 3), 1]];
      json.meshes = [{ primitives: [primitiveOf(store, shape, weights)] }];
      const inverseBindMatrices = store(
        worlds.map((world) => [...mat4d.inverse(world)]),
        'MAT4',
      );
      json.skins = [{ joints: [...joints.keys()], inverseBindMatrices }];
      json.scenes[0].nodes.push(nodes.push({ name: 'Skin', mesh: 0, skin: 0 }) - 1);
    }
    change(json, store);
    return json;
  });
}

/** Axes that differ from joint to joint. */
export const anyAxes = (seed) => (i) => [
  ...quatd.normalize([1, 2, 3, 4].map((k) => Math.sin(seed * 7.1 + i * k * 1.37 + k))),
];

/** A clip of one second, in which each of `turns` goes from its rest by [axis, degrees] in its own axes. */
export const clipOf = (name, turns) => (json, store) => {
  const input = store([0, 1], 'SCALAR');
  const nodes = Object.keys(turns).map((joint) => json.nodes.findIndex((node) => node.name.endsWith(joint)));
  const samplers = Object.values(turns).map(([axis, degrees], i) => {
    const { rotation } = json.nodes[nodes[i]];
    return {
      input,
      output: store([rotation, [...quatd.multiply(rotation, turnAbout(axis, degrees))]], 'VEC4'),
    };
  });
  const channels = nodes.map((node, sampler) => ({ sampler, target: { node, path: 'rotation' } }));
  json.animations = [{ name, samplers, channels }];
};

export const WALK_SPEED = 0.5;

/** The hips' place, and angles about Z, X and Y by joint. Each foot stands still for 0.6 s of every second. */
function walkAt(time) {
  const hips = [0, 0.9 + 0.01 * Math.cos(4 * Math.PI * time), WALK_SPEED * time];
  const swing = 30 * Math.sin(2 * Math.PI * time);
  const angles = { Spine1: [0, 5, swing / 3], Head: [0, 0, -swing / 2] };
  for (const [side, x, lag] of [
    ['Left', 1, 0],
    ['Right', -1, 0.5],
  ]) {
    const [round, phase] = [Math.floor(time + lag), (time + lag) % 1];
    const air = Math.max(0, (phase - 0.6) / 0.4);
    const ahead = WALK_SPEED * (round - lag + 0.3 + air * air * (3 - 2 * air)) - hips[2];
    const down = hips[1] - 0.05 - 0.09 - 0.1 * Math.sin(Math.PI * air) ** 2;
    const reach = Math.hypot(ahead, down);
    const corner = (a, b, c) => Math.acos((a * a + b * b - c * c) / (2 * a * b));
    const thigh = (-(Math.atan2(ahead, down) + corner(0.42, reach, 0.4)) * 180) / Math.PI;
    const knee = 180 - (corner(0.42, 0.4, reach) * 180) / Math.PI;
    Object.assign(angles, {
      [`${side}UpLeg`]: [0, thigh, 0],
      [`${side}Leg`]: [0, knee, 0],
      [`${side}Foot`]: [0, -thigh - knee, 0],
      [`${side}Arm`]: [-70 * x, 0, swing],
      [`${side}ForeArm`]: [0, 0, -40 * x],
      [`${side}Hand`]: [0, 60, 0],
      [`${side}HandIndex1`]: [-50 * x, 0, 0],
      [`${side}HandIndex2`]: [-40 * x, 0, 0],
    });
  }
  return { hips, angles };
}

/** In centimetres, and resting with its hips at the origin, as motion capture does. */
export function walkBvh({ seconds = 2, fps = 30, rename = (name) => name } = {}) {
  const joints = jointsOf();
  const order = [];
  const write = ([name, parent, offset]) => {
    order.push(name);
    const children = joints.filter(([, above]) => above === name);
    const turns = 'Zrotation Xrotation Yrotation';
    return [
      `${parent ? 'JOINT' : 'ROOT'} ${rename(name)}\n{`,
      `OFFSET ${offset.map((part) => (parent ? 100 * part : 0).toFixed(4)).join(' ')}`,
      parent ? `CHANNELS 3 ${turns}` : `CHANNELS 6 Xposition Yposition Zposition ${turns}`,
      ...(children.length > 0 ? children.map(write) : ['End Site\n{\nOFFSET 0 0 2\n}']),
      '}',
    ].join('\n');
  };
  const hierarchy = write(joints[0]);
  const frames = Array.from({ length: seconds * fps + 1 }, (_, frame) => {
    const { hips, angles } = walkAt(frame / fps);
    const numbers = [
      ...hips.map((part) => 100 * part),
      ...order.flatMap((name) => angles[name] ?? [0, 0, 0]),
    ];
    return numbers.map((number) => number.toFixed(4)).join(' ');
  });
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: ${frames.length}\nFrame Time: ${1 / fps}\n${frames.join('\n')}\n`;
}
