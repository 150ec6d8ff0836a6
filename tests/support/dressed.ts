import { PNG } from 'pngjs';
import { elbowWeights, limbGlb, primitiveOf, tube } from './gltf.ts';

const SHAPE = { rings: 11, sides: 12 };

/** Two meshes' worth of geometry as one, with two shells. */
const joined = (a, b) => ({
  positions: [...a.positions, ...b.positions],
  normals: [...a.normals, ...b.normals],
  indices: [...a.indices, ...b.indices.map((index) => index + a.positions.length)],
});

/** Clear on its left half, and opaque on its right. */
function halfClearImage() {
  const png = new PNG({ width: 2, height: 1 });
  png.data.set([200, 60, 20, 0, 200, 60, 20, 255]);
  return `data:image/png;base64,${PNG.sync.write(png).toString('base64')}`;
}

/**
 * The limb, dressed. `skin` has the materials Arm and Forearm, which share the vertices at y = 1. `glove` continues
 * it from y = 2, across a seam. `sleeve` covers the elbow. The rigid `ring` has two shells, at the `rings` heights.
 * With an `alphaMode`, `card` hangs in front of the shoulder, and is clear where x is negative.
 */
export const dressedGlb = ({ weights = elbowWeights, rings = [0.3, 0.5], alphaMode = '' } = {}) =>
  limbGlb({
    change(json, store) {
      const skinned = (name, primitives) => {
        const mesh = json.meshes.push({ primitives }) - 1;
        json.scenes[0].nodes.push(json.nodes.push({ name, mesh, skin: 0 }) - 1);
      };
      const colored = (name, color) => ({ name, pbrMetallicRoughness: { baseColorFactor: [...color, 1] } });
      json.materials = [
        colored('Arm', [0.9, 0.1, 0.1]),
        colored('Forearm', [0.9, 0.1, 0.1]),
        colored('Cloth', [0.05, 0.05, 0.9]),
      ];
      const body = tube(SHAPE);
      const { attributes } = primitiveOf(store, body, weights);
      const half = body.indices.length / 2;
      json.meshes[0].primitives = [body.indices.slice(0, half), body.indices.slice(half)].map(
        (indices, material) => ({
          attributes,
          material,
          indices: store(indices, 'SCALAR', { Type: Uint16Array }),
        }),
      );
      const bands = rings.map((from) => tube({ from, to: from + 0.05, rings: 2, sides: 6, radius: 0.3 }));
      json.meshes[1].primitives = [primitiveOf(store, bands.reduce(joined))];
      skinned('glove', [primitiveOf(store, tube({ ...SHAPE, from: 2, to: 2.3, rings: 3 }), weights)]);
      const sleeve = tube({ ...SHAPE, from: 0.6, to: 1.6, radius: 0.22 });
      skinned('sleeve', [{ ...primitiveOf(store, sleeve, weights), material: 2 }]);
      if (!alphaMode) return;

      const corners = [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ];
      const positions = corners.map(([u, v]) => [0.8 * u - 0.4, 0.5 * v, 0.25]);
      const card = primitiveOf(store, { positions, indices: [0, 1, 2, 0, 2, 3] }, weights);
      card.attributes.TEXCOORD_0 = store(corners, 'VEC2');
      json.images = [{ uri: halfClearImage() }];
      json.samplers = [{ magFilter: 9728 }];
      json.textures = [{ source: 0, sampler: 0 }];
      json.materials.push({
        alphaMode,
        doubleSided: true,
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
      });
      skinned('card', [{ ...card, material: 3 }]);
    },
  });

/** All the stored vertices of a mesh. */
export const verticesOfMesh = ({ model }, name) =>
  model.parts
    .filter(({ node }) => model.skeleton.names[node] === name)
    .flatMap(({ firstVertex, vertexCount }) =>
      Array.from({ length: vertexCount }, (_, i) => firstVertex + i),
    );
