// Two arms on a chest, in a file. Its one clip twists and bends them.
import { vec3d } from 'wgpu-matrix';
import { glbOf, primitiveOf, translation, tube, turnAbout } from './gltf.ts';

/** How far from the middle each joint is. */
const SHOULDER = 0.2;
export const ELBOW = 0.6;
const WRIST = 1;

const BONES = [
  ['chest', -1, [0, 0, 0]],
  ...[1, -1].flatMap((sign, i) => {
    const side = 'LR'[i];
    return [
      [`arm.${side}`, 0, [sign * SHOULDER, 0, 0]],
      [`forearm.${side}`, 1 + 3 * i, [sign * ELBOW, 0, 0]],
      [`hand.${side}`, 2 + 3 * i, [sign * WRIST, 0, 0]],
    ];
  }),
];

/** Along X on the side that `sign` gives. Each bone takes over from the last across `blend`. */
function limb(store, sign, blend, shape) {
  const { positions, indices } = tube({ sides: 6, ...shape });
  const first = sign > 0 ? 1 : 4;
  const weights = ([x]) => {
    const beyond = (joint) => Math.min(1, Math.max(0, (sign * x - joint) / blend + 0.5));
    const shares = [1, ...[SHOULDER, ELBOW, WRIST].map(beyond), 0];
    return [0, first, first + 1, first + 2]
      .map((joint, i) => [joint, shares[i] - shares[i + 1]])
      .filter(([, weight]) => weight > 1e-6);
  };
  return primitiveOf(store, { positions: positions.map(([x, y, z]) => [sign * y, x, z]), indices }, weights);
}

/** The meshes are `skin` and `sleeves`. `turns` gives, by bone, an axis and then the degrees at each key of one second. */
export function armsGlb({ blend = 0.2, rings = 24, turns = { 'hand.L': [[1, 0, 0], 0, 170] } } = {}) {
  const nodes = BONES.map(([name, parent, head], bone) => {
    const children = [...BONES.keys()].filter((other) => BONES[other][1] === bone);
    const offset = [...vec3d.subtract(head, BONES[parent]?.[2] ?? head)];
    return { name, translation: offset, ...(children.length > 0 && { children }) };
  });
  const binds = BONES.map(([, , head]) => translation(...vec3d.negate(head)));
  const shapes = [
    { from: 0.05, to: 1.2, rings, radius: 0.05 },
    { from: 0.4, to: 0.9, rings: Math.round(rings / 2), radius: 0.06 },
  ];
  return glbOf((store) => {
    const samplers = Object.values(turns).map(([axis, ...angles]) => ({
      input: store(
        angles.map((_, key) => key / (angles.length - 1)),
        'SCALAR',
      ),
      output: store(
        angles.map((angle) => turnAbout(axis, angle)),
        'VEC4',
      ),
    }));
    const channels = Object.keys(turns).map((bone, sampler) => ({
      sampler,
      target: { node: BONES.findIndex(([name]) => name === bone), path: 'rotation' },
    }));
    return {
      scene: 0,
      scenes: [{ nodes: [0, BONES.length, BONES.length + 1] }],
      nodes: [...nodes, ...['skin', 'sleeves'].map((name, mesh) => ({ name, mesh, skin: 0 }))],
      skins: [{ joints: [...BONES.keys()], inverseBindMatrices: store(binds, 'MAT4') }],
      meshes: shapes.map((shape) => ({ primitives: [1, -1].map((sign) => limb(store, sign, blend, shape)) })),
      ...(channels.length > 0 && { animations: [{ name: 'Turn', samplers, channels }] }),
    };
  });
}
