// A clean figure of tubes with its arms at its sides, three fingers on the left hand, and hair down to the shoulder.
import { vec3d } from 'wgpu-matrix';
import { bindPositions } from '../../src/model/mesh/bind-space.ts';
import { documentOf } from './scenes.ts';

/** Name, parent and place in the world. */
const JOINTS = [
  ['root', null, [0, 0, 0]],
  ['hips', 'root', [0, 0.95, 0]],
  ['spine', 'hips', [0, 1.1, 0]],
  ['chest', 'spine', [0, 1.3, 0]],
  ['neck', 'chest', [0, 1.5, 0]],
  ['head', 'neck', [0, 1.6, 0]],
  ['crown', 'head', [0, 1.8, 0]],
  ['shoulder', 'chest', [0.05, 1.45, 0]],
  ['arm', 'shoulder', [0.22, 1.45, 0]],
  ['forearm', 'arm', [0.22, 1.15, 0]],
  ['hand', 'forearm', [0.22, 0.9, 0]],
  ...Object.entries({ thumb: 0.025, index: 0, middle: -0.025 }).flatMap(([name, z]) => [
    [`${name}1`, 'hand', [0.22, 0.8, z]],
    [`${name}2`, `${name}1`, [0.22, 0.76, z]],
  ]),
  ...Object.entries({ L: 0.09, R: -0.09 }).flatMap(([side, x]) => [
    [`thigh.${side}`, 'hips', [x, 0.9, 0]],
    [`shin.${side}`, `thigh.${side}`, [x, 0.5, 0]],
  ]),
  ['neutral_bone', null, [0, 0, 0]],
];
const NAMES = JOINTS.map(([name]) => name);
const placeOf = (name) => JOINTS[NAMES.indexOf(name)]?.[2] ?? [0, 0, 0];
const SIDES = 8;

/** Upright, from one height to another. Each of `bones` takes over from the last at the height of its joint. */
export function limb([x, z], [from, to], radius, bones, rings = 13) {
  const step = (to - from) / (rings - 1);
  const positions = Array.from({ length: rings * SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / SIDES;
    return [x + radius * Math.sin(angle), from + step * Math.floor(i / SIDES), z + radius * Math.cos(angle)];
  });
  const indices = positions.slice(SIDES).flatMap((_, a) => {
    const b = a - (a % SIDES) + ((a + 1) % SIDES);
    const quad = [a, b, b + SIDES, a, b + SIDES, a + SIDES];
    return step > 0 ? quad : quad.reverse();
  });
  const weightsAt = ([, y]) => {
    const past = (bone) => Math.min(1, Math.max(0, (y - placeOf(bone)[1]) / (2 * step) + 0.5));
    const shares = [1, ...bones.slice(1).map(past), 0];
    return bones
      .map((bone, i) => [NAMES.indexOf(bone), shares[i] - shares[i + 1]])
      .filter(([, w]) => w > 1e-6);
  };
  return { positions, indices, ...(bones && { influences: positions.map(weightsAt) }) };
}

const BODY = {
  Trunk: limb([0, 0], [0.9, 1.8], 0.11, ['hips', 'spine', 'chest', 'neck', 'head'], 28),
  Shoulder: limb([0.15, 0], [1.42, 1.48], 0.03, ['shoulder'], 2),
  Arm: limb([0.22, 0], [1.48, 0.8], 0.04, ['arm', 'forearm', 'hand'], 18),
  Thumb: limb([0.22, 0.025], [0.8, 0.72], 0.009, ['thumb1', 'thumb2'], 9),
  Index: limb([0.22, 0], [0.8, 0.72], 0.009, ['index1', 'index2'], 9),
  Middle: limb([0.22, -0.025], [0.8, 0.72], 0.009, ['middle1', 'middle2'], 9),
  LeftLeg: limb([0.09, 0], [0.9, 0], 0.07, ['thigh.L', 'shin.L']),
  RightLeg: limb([-0.09, 0], [0.9, 0], 0.07, ['thigh.R', 'shin.R']),
  Hair: limb([0.14, -0.07], [1.75, 1.3], 0.02, ['head']),
};

/** `more` are further meshes by name, each with the `parent` that it hangs from, if any. Null leaves one out. */
export function person(more = {}, scale = 1) {
  const meshes = Object.entries({ ...BODY, ...more }).filter(([, mesh]) => mesh);
  const sized = (point) => [...point].map((value) => value * scale);
  const node = (name, parent, place) => ({
    name,
    parent: NAMES.indexOf(parent),
    translation: sized(vec3d.subtract(place, placeOf(parent))),
  });
  return documentOf({
    nodes: [
      ...JOINTS.map((joint) => node(...joint)),
      ...meshes.map(([name, { parent }]) => node(name, parent, [0, 0, 0])),
    ],
    skins: [{ joints: [...NAMES.keys()] }],
    parts: meshes.map(([, { parent: _, positions, ...part }], i) => ({
      ...part,
      positions: positions.map(sized),
      node: NAMES.length + i,
    })),
  });
}

/** The vertices of a mesh whose height passes. */
export function verticesIn({ model }, name, passes = (_height) => true) {
  const { firstVertex, vertexCount } = model.parts.find(({ node }) => model.skeleton.names[node] === name);
  const all = Array.from({ length: vertexCount }, (_, i) => firstVertex + i);
  return all.filter((vertex) => passes(bindPositions(model)[3 * vertex + 1]));
}
