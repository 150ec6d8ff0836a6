// A rig of any size: a tube along a chain of bones, whose vertices each have the four nearest.
import { glbOf, translation, turnAbout } from './gltf.ts';

export const AROUND = 250;
export const HOSE_LENGTH = 2;
const KEYS = 31;

/** `total` is what each vertex's weights sum to. The clip turns and stretches every bone. */
export function hoseGlb({ vertices, bones, total = 1, radius = 0.15, material }) {
  const step = HOSE_LENGTH / bones;
  const each = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  const wave = (bone, key) => Math.sin((2 * Math.PI * key) / (KEYS - 1) + (6 * bone) / bones);
  return glbOf((store, writer) => {
    const input = store(
      each(KEYS, (key) => key / (KEYS - 1)),
      'SCALAR',
    );
    const tracks = each(bones, (node) => [
      [node, 'rotation', 'VEC4', (key) => turnAbout([0.6, 0, 0.8], (150 * wave(node, key)) / bones)],
      [node, 'translation', 'VEC3', (key) => [0, node && step * (1 + 0.05 * wave(node, key)), 0]],
    ]).flat();
    return {
      scene: 0,
      scenes: [{ nodes: [0, bones] }],
      nodes: [
        ...each(bones, (i) => ({
          name: `bone_${i}`,
          translation: [0, i && step, 0],
          children: i + 1 < bones ? [i + 1] : undefined,
        })),
        { name: 'hose', mesh: 0, skin: 0 },
      ],
      skins: [
        {
          joints: each(bones, (i) => i),
          inverseBindMatrices: writer.addMatrices(each(bones, (i) => translation(0, -i * step, 0))),
        },
      ],
      materials: material && [material],
      meshes: [
        { primitives: [{ ...writeTube(writer, vertices, bones, total, radius), material: material && 0 }] },
      ],
      animations: [
        {
          name: 'Sway',
          samplers: tracks.map(([, , type, value]) => ({ input, output: store(each(KEYS, value), type) })),
          channels: tracks.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
        },
      ],
    };
  });
}

/** Ring by ring, with a seam where the last vertex of each repeats the first. */
function writeTube(writer, count, bones, total, radius) {
  const [positions, normals, weights] = [3, 3, 4].map((size) => new Float32Array(size * count));
  const joints = new Uint16Array(4 * count);
  const rings = count / AROUND;
  const indices = new Uint32Array(6 * (AROUND - 1) * (rings - 1));
  for (let vertex = 0, next = 0; vertex < count; vertex++) {
    const [ring, side] = [Math.floor(vertex / AROUND), vertex % AROUND];
    const angle = Math.PI * (1 + (2 * (side % (AROUND - 1))) / (AROUND - 1));
    const [x, along, z] = [Math.sin(angle), ring / (rings - 1), Math.cos(angle)];
    positions.set([radius * x, HOSE_LENGTH * along, radius * z], 3 * vertex);
    normals.set([x, 0, z], 3 * vertex);
    const first = Math.min(Math.max(Math.floor(along * bones) - 1, 0), bones - 4);
    const pulls = [0, 1, 2, 3].map((k) => 1 / (1 + (first + k - along * bones) ** 2));
    pulls.forEach((pull, k) => {
      joints[4 * vertex + k] = first + k;
      weights[4 * vertex + k] = (total * pull) / (pulls[0] + pulls[1] + pulls[2] + pulls[3]);
    });
    if (ring === 0 || side === 0) continue;
    const below = vertex - AROUND;
    indices.set([below - 1, below, vertex, below - 1, vertex, vertex - 1], 6 * next++);
  }
  const box = { min: [-radius, 0, -radius], max: [radius, HOSE_LENGTH, radius] };
  return {
    attributes: {
      POSITION: writer.addAttribute(positions, 'VEC3', box),
      NORMAL: writer.addAttribute(normals, 'VEC3'),
      JOINTS_0: writer.addAttribute(joints, 'VEC4'),
      WEIGHTS_0: writer.addAttribute(weights, 'VEC4'),
    },
    indices: writer.addAccessor(indices, 'SCALAR'),
  };
}
