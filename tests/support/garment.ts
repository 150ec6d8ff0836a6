// A sleeve for the limb, in a file of its own.
import { PNG } from 'pngjs';
import { valueAt } from '../../src/model/weight-map.ts';
import { verticesOfMesh } from './dressed.ts';
import { elbowWeights, glbOf, primitiveOf, translation, tube } from './gltf.ts';
import { bindPoint } from './measure.ts';

const SLEEVE = { from: 0.5, to: 1.5, rings: 11, sides: 12, radius: 0.23 };

/**
 * Two materials share its vertices. One has a texture, and the morph `Puff` widens it. With `bones`, it has its own
 * copy of the skeleton under those names. `node` is more for the mesh's node, such as a transform.
 */
export const sleeveGlb = ({ bones, weights = elbowWeights, node = {}, shape = {}, change = () => {} } = {}) =>
  glbOf((store, writer) => {
    const cloth = tube({ ...SLEEVE, ...shape });
    const { attributes } = primitiveOf(store, cloth, bones && weights);
    attributes.TEXCOORD_0 = store(
      cloth.positions.map(([x, y]) => [x, y]),
      'VEC2',
    );
    attributes.TANGENT = store(
      cloth.positions.map(() => [0, 1, 0, 1]),
      'VEC4',
    );
    const targets = [
      {
        POSITION: store(
          cloth.normals.map((normal) => normal.map((x) => 0.1 * x)),
          'VEC3',
        ),
      },
    ];
    const half = cloth.indices.length / 2;
    const primitives = [cloth.indices.slice(0, half), cloth.indices.slice(half)].map((indices, material) => ({
      attributes,
      targets,
      material,
      indices: store(indices, 'SCALAR', { Type: Uint16Array }),
    }));
    const png = new PNG({ width: 1, height: 1 });
    png.data.set([20, 40, 230, 255]);
    const json = {
      scene: 0,
      scenes: [{ nodes: [0] }],
      nodes: [{ name: 'sleeve', mesh: 0, ...node }],
      meshes: [{ primitives, extras: { targetNames: ['Puff'] } }],
      materials: [
        { name: 'Cloth', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } },
        {
          name: 'Cuff',
          pbrMetallicRoughness: { baseColorFactor: [0, 0, 1, 1] },
          extensions: { KHR_materials_unlit: {} },
        },
      ],
      textures: [{ source: 0, sampler: 0 }],
      samplers: [{ magFilter: 9728 }],
      images: [{ mimeType: 'image/png', bufferView: writer.addView(PNG.sync.write(png)) }],
      extensionsUsed: ['KHR_materials_unlit'],
    };
    if (bones) {
      json.nodes[0].skin = 0;
      json.scenes[0].nodes.push(1);
      json.nodes.push({ name: bones[0], children: [2] }, { name: bones[1], translation: [0, 1, 0] });
      const binds = store([translation(0, 0, 0), translation(0, -1, 0)], 'MAT4');
      json.skins = [{ joints: [1, 2], inverseBindMatrices: binds }];
    }
    change(json, store);
    return json;
  });

/** How far the sleeve's weights on `lower` are from those of the skin beneath. */
export const weightError = (doc) =>
  Math.max(
    ...verticesOfMesh(doc, 'sleeve').map((vertex) => {
      const wanted = new Map(elbowWeights(bindPoint(doc, vertex))).get(1) ?? 0;
      return Math.abs(valueAt(doc.maps.get('lower'), vertex) - wanted);
    }),
  );
