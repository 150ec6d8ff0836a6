// Small glTF files, written in code.
import { GlbWriter } from '../../src/formats/gltf/writer.ts';
import { openFile } from '../../src/formats/open.ts';

/** `build` gets a function that stores an accessor and returns its index, and returns the rest of the JSON. */
export function glbOf(build) {
  const writer = new GlbWriter({ json: { asset: { version: '2.0' } }, bin: new Uint8Array() });
  const store = (rows, type, { Type = Float32Array, ...more } = {}) => {
    const data = Type.from([rows].flat(2));
    const size = data.length / rows.length;
    const extreme = (pick) =>
      Array.from({ length: size }, (_, k) =>
        data.filter((__, i) => i % size === k).reduce((a, b) => pick(a, b)),
      );
    return writer.addAccessor(
      data,
      type,
      type === 'VEC3' || type === 'SCALAR'
        ? { min: extreme(Math.min), max: extreme(Math.max), ...more }
        : more,
    );
  };
  const json = build(store, writer);
  Object.assign(writer.json, json);
  return writer.finish();
}

export const open = (bytes, name = 'test.glb') => openFile(name, bytes);

export const turnAbout = (axis, degrees) => {
  const half = (degrees * Math.PI) / 360;
  return [...axis.map((part) => part * Math.sin(half)), Math.cos(half)];
};

export const translation = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/** JOINTS_n and WEIGHTS_n, from one list of [joint, weight] pairs for each vertex. */
function influenceAttributes(store, lists) {
  const sets = Math.ceil(lists.reduce((most, list) => Math.max(most, list.length), 1) / 4);
  const column = (set, k) => lists.map((list) => [0, 1, 2, 3].map((i) => list[4 * set + i]?.[k] ?? 0));
  return Object.fromEntries(
    Array.from({ length: sets }, (_, set) => [
      [`JOINTS_${set}`, store(column(set, 0), 'VEC4', { Type: Uint16Array })],
      [`WEIGHTS_${set}`, store(column(set, 1), 'VEC4')],
    ]).flat(),
  );
}

/** A tube about the Y axis, with a UV seam down its back: the last column repeats the first. */
export function tube({ from = 0, to = 2, rings = 21, sides = 16, radius = 0.2, x = 0 } = {}) {
  const [positions, normals, indices] = [[], [], []];
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side <= sides; side++) {
      const angle = Math.PI * (1 + (2 * (side % sides)) / sides);
      const at =
        positions.push([
          x + radius * Math.sin(angle),
          from + ((to - from) * ring) / (rings - 1),
          radius * Math.cos(angle),
        ]) - 1;
      normals.push([Math.sin(angle), 0, Math.cos(angle)]);
      if (ring > 0 && side > 0) indices.push(at - sides - 2, at - sides - 1, at, at - sides - 2, at, at - 1);
    }
  }
  return { positions, normals, indices };
}

export function primitiveOf(store, { positions, normals, indices }, influences) {
  return {
    attributes: {
      POSITION: store(positions, 'VEC3'),
      ...(normals && { NORMAL: store(normals, 'VEC3') }),
      ...(influences && influenceAttributes(store, positions.map(influences))),
    },
    indices: store(indices, 'SCALAR', { Type: Uint16Array }),
  };
}

/** Blends from `upper` to `lower` across the elbow. */
export function elbowWeights([, y]) {
  const lower = Math.min(1, Math.max(0, (y - 0.8) / 0.4));
  return [
    [0, 1 - lower],
    [1, lower],
  ].filter(([, weight]) => weight > 0);
}

/**
 * An upright limb: `upper` from y = 0, `lower` from 1 and `hand` at 2, under `armature`. Its skin is two tubes
 * that meet at the elbow, and a rigid `ring` rides on the hand. The clip bends the elbow about Z.
 */
export function limbGlb({
  scale = 1,
  bend = 90,
  weights = elbowWeights,
  change = (json) => json,
  ...shape
} = {}) {
  return glbOf((store, writer) => {
    const json = {
      scene: 0,
      scenes: [{ nodes: [0, 4] }],
      nodes: [
        { name: 'armature', children: [1], scale: [scale, scale, scale] },
        { name: 'upper', children: [2] },
        { name: 'lower', children: [3], translation: [0, 1, 0] },
        { name: 'hand', children: [5], translation: [0, 1, 0] },
        { name: 'skin', mesh: 0, skin: 0 },
        { name: 'ring', mesh: 1, translation: [0, 0.1, 0] },
      ],
      skins: [
        {
          joints: [1, 2, 3],
          inverseBindMatrices: store(
            [0, -1, -2].map((y) => translation(0, y, 0)),
            'MAT4',
          ),
        },
      ],
      meshes: [
        {
          primitives: [0, 1].map((from) =>
            primitiveOf(store, tube({ from, to: from + 1, rings: 11, ...shape }), weights),
          ),
        },
        { primitives: [primitiveOf(store, tube({ to: 0.1, rings: 2, sides: 8 }))] },
      ],
      animations: [
        {
          name: 'Bend',
          samplers: [
            {
              input: store([0, 1], 'SCALAR'),
              output: store(
                [0, bend].map((angle) => turnAbout([0, 0, 1], angle)),
                'VEC4',
              ),
            },
          ],
          channels: [{ sampler: 0, target: { node: 2, path: 'rotation' } }],
        },
      ],
    };
    change(json, store, writer);
    return json;
  });
}
