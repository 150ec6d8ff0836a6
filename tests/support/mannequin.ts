// A person with fingers, whose bones may have any axes.
import { quatd, vec3d } from 'wgpu-matrix';
import { documentOf } from './scenes.ts';

const NO_TURN = [0, 0, 0, 1];

/**
 * It faces +Z within the node `stage`, and each bone weighs one small triangle. `droop` lowers the arms, in radians.
 * `hair` adds that many bones to the head, in strands of five, and `idle` adds bones that weigh nothing.
 * If `loose`, its feet hang from the stage, as does `Belly`, a bone beside its spine.
 */
export function mannequin({
  droop = 0,
  turnOf = () => NO_TURN,
  stage = {},
  hair = 0,
  idle = 0,
  loose = false,
  toes = true,
} = {}) {
  const nodes = [{ name: 'stage', ...stage }];
  const [places, turns] = [[[0, 0, 0]], [NO_TURN]];
  const add = (parent, [name, at]) => {
    const [turn, back] = [turnOf(), quatd.conjugate(turns[parent])];
    const translation = vec3d.transformQuat(vec3d.subtract(at, places[parent]), back);
    places.push(at);
    turns.push(turn);
    return nodes.push({ name, parent, translation, rotation: quatd.multiply(back, turn) }) - 1;
  };
  const chain = (parent, joints) => Object.entries(joints).reduce(add, parent);
  const footOf = (side, x) => ({
    [`${side}Foot`]: [0.1 * x, 0.09, 0],
    ...(toes && { [`${side}ToeBase`]: [0.1 * x, 0.02, 0.13] }),
  });
  if (loose)
    for (const joints of [footOf('Left', 1), footOf('Right', -1), { Belly: [0, 1.15, 0] }]) chain(0, joints);
  const hips = chain(0, { Hips: [0, 0.95, 0] });
  const chest = chain(hips, { Spine: [0, 1.1, 0], Chest: [0, 1.3, 0] });
  const head = chain(chest, { Neck: [0, 1.5, 0], Head: [0, 1.6, 0] });
  for (let i = 0; i < hair; i++)
    add(i % 5 === 0 ? head : nodes.length - 1, [`Hair${i}`, [0, 1.7 - 0.02 * (i % 5), -0.1 - 1e-4 * i]]);
  for (const [side, x] of Object.entries({ Left: 1, Right: -1 })) {
    const onArm = (length, z = 0) => [
      x * (0.18 + length * Math.cos(droop)),
      1.44 - length * Math.sin(droop),
      z,
    ];
    const hand = chain(chest, {
      [`${side}Shoulder`]: [0.04 * x, 1.42, 0],
      [`${side}Arm`]: onArm(0),
      [`${side}ForeArm`]: onArm(0.29),
      [`${side}Hand`]: onArm(0.55),
    });
    for (const [finger, z] of Object.entries({ Thumb: 0.05, Index: 0.03, Middle: 0, Pinky: -0.03 })) {
      const knuckle = finger === 'Thumb' ? 0.57 : 0.64;
      [0, 1, 2].map((i) => [`${side}Hand${finger}${i + 1}`, onArm(knuckle + 0.03 * i, z)]).reduce(add, hand);
    }
    chain(hips, {
      [`${side}UpLeg`]: [0.1 * x, 0.92, 0],
      [`${side}Leg`]: [0.1 * x, 0.5, 0],
      ...(!loose && footOf(side, x)),
    });
  }
  const { scale = [1, 1, 1], rotation = NO_TURN } = stage;
  const staged = (at) => Array.from(vec3d.transformQuat(vec3d.multiply(at, scale), rotation));
  const corners = places
    .slice(1)
    .flatMap((at, bone) => [0.01, 0.02, 0.03].map((z) => [staged([at[0], at[1], at[2] + z]), bone]));
  for (let i = 0; i < idle; i++) add(hips, [`Socket${i}`, [0, 0.9, -0.2]]);
  return documentOf({
    nodes,
    skins: [{ joints: [...nodes.keys()].slice(1) }],
    parts: [
      {
        positions: corners.map(([at]) => at),
        indices: [...corners.keys()],
        influences: corners.map(([, bone]) => [[bone, 1]]),
      },
    ],
  });
}
