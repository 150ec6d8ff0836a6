// An upright arm in a sleeve, with a clip that holds any pose: for the findings that need poses.
import { glbOf, primitiveOf, translation, tube, turnAbout } from './gltf.ts';

export const [UPPER, LOWER, HAND, LOOSE] = [0, 1, 2, 3];
const HEADS = [0, 1, 2, 0];
const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3' };
export const [ARM_RADIUS, SLEEVE_RADIUS] = [0.2, 0.23];

/** Each bone takes over from the last across 0.4. */
export function smoothWeights([, y]) {
  const beyond = (joint) => Math.min(1, Math.max(0, (y - joint) / 0.4 + 0.5));
  const shares = [1, beyond(1), beyond(2), 0];
  return [UPPER, LOWER, HAND]
    .map((joint) => [joint, shares[joint] - shares[joint + 1]])
    .filter(([, weight]) => weight > 1e-6);
}

export const bend = (degrees) => [[LOWER, 'rotation', turnAbout([0, 0, 1], degrees)]];
export const twist = (degrees) => [[HAND, 'rotation', turnAbout([0, 1, 0], degrees)]];

const joined = (a, b) => ({
  positions: [...a.positions, ...b.positions],
  indices: [...a.indices, ...b.indices.map((index) => index + a.positions.length)],
});

/**
 * The arm has a ring at every 0.1 from y = 0 to 2.4, times `detail`, and the sleeve goes from 0.35 to 1.65. `as` says what the
 * sleeve is: a `mesh`, a `shell` or a `material` of the arm's mesh, `rigid` on `upper`, or `none`. `pose` lists
 * [bone, path, value], which the clip reaches after 0.1 s. `loose` is a child of `upper` that weighs nothing unless it is told to.
 */
export function sleevedGlb({
  arm = smoothWeights,
  sleeve = smoothWeights,
  as = 'mesh',
  pose = bend(60),
  detail = 1,
  more = null,
} = {}) {
  const sides = 16 * detail;
  const armShape = tube({ to: 2.4, rings: 24 * detail + 1, sides, radius: ARM_RADIUS });
  const sleeveShape = tube({ from: 0.35, to: 1.65, rings: 13 * detail + 1, sides, radius: SLEEVE_RADIUS });
  const isOnSleeve = ([x, , z]) => Math.hypot(x, z) > (ARM_RADIUS + SLEEVE_RADIUS) / 2;
  const rests = {
    translation: (bone) => [0, bone === LOOSE ? 0 : Math.min(bone, 1), 0],
    rotation: () => [0, 0, 0, 1],
    scale: () => [1, 1, 1],
  };
  return glbOf((store) => {
    const [body, cloth] = [
      primitiveOf(store, armShape, arm),
      primitiveOf(store, sleeveShape, as === 'rigid' ? undefined : sleeve),
    ];
    const both = primitiveOf(store, joined(armShape, sleeveShape), (point) =>
      (isOnSleeve(point) ? sleeve : arm)(point),
    );
    const own = {
      shell: [both],
      material: [
        { ...body, material: 0 },
        { ...cloth, material: 1 },
      ],
    }[as] ?? [body];
    const meshes = [
      { name: 'Arm', primitives: own },
      ...(as === 'mesh' || as === 'rigid' ? [{ name: 'Sleeve', primitives: [cloth] }] : []),
      ...(more ? [{ name: more.name, primitives: [primitiveOf(store, more.shape, more.weights)] }] : []),
    ];
    const meshNodes = meshes.map(({ name, primitives }, mesh) => ({
      name,
      mesh,
      ...(primitives[0].attributes.JOINTS_0 !== undefined && { skin: 0 }),
    }));
    const input = store([0, 0.1], 'SCALAR');
    return {
      scene: 0,
      scenes: [{ nodes: [0, ...meshNodes.flatMap((_, i) => (as === 'rigid' && i === 1 ? [] : [4 + i]))] }],
      nodes: [
        { name: 'upper', children: as === 'rigid' ? [1, 3, 5] : [1, 3] },
        { name: 'lower', translation: [0, 1, 0], children: [2] },
        { name: 'hand', translation: [0, 1, 0] },
        { name: 'loose' },
        ...meshNodes,
      ],
      skins: [
        {
          joints: [0, 1, 2, 3],
          inverseBindMatrices: store(
            HEADS.map((y) => translation(0, -y, 0)),
            'MAT4',
          ),
        },
      ],
      meshes,
      materials: [{ name: 'Skin' }, { name: 'Cloth' }],
      animations: [
        {
          name: 'Move',
          samplers: pose.map(([bone, path, value]) => ({
            input,
            output: store([rests[path](bone), value], TYPES[path]),
          })),
          channels: pose.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
        },
      ],
    };
  });
}
