import { glbOf, primitiveOf, translation, tube } from './gltf.ts';

/** Two upright tubes of one mesh that touch along x = 0: `index` on the left of the picture and `middle` on the right. */
export function fingersGlb() {
  const [first, second] = [-0.2, 0.2].map((x) => tube({ x }));
  const both = {
    positions: [...first.positions, ...second.positions],
    normals: [...first.normals, ...second.normals],
    indices: [...first.indices, ...second.indices.map((index) => index + first.positions.length)],
  };
  const weights = ([, y], vertex) => [
    [0, y < 1 ? 0.75 : 0.25],
    [vertex < first.positions.length ? 1 : 2, y < 1 ? 0.25 : 0.75],
  ];
  return glbOf((store) => ({
    scene: 0,
    scenes: [{ nodes: [0, 3] }],
    nodes: [
      { name: 'palm', children: [1, 2] },
      { name: 'index', translation: [-0.2, 0.5, 0] },
      { name: 'middle', translation: [0.2, 0.5, 0] },
      { name: 'hand', mesh: 0, skin: 0 },
    ],
    meshes: [{ primitives: [primitiveOf(store, both, weights)] }],
    skins: [
      {
        joints: [0, 1, 2],
        inverseBindMatrices: store(
          [translation(0, 0, 0), translation(0.2, -0.5, 0), translation(-0.2, -0.5, 0)],
          'MAT4',
        ),
      },
    ],
  }));
}
