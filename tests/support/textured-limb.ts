import { limbGlb } from './gltf.ts';

/** The limb, with a skin whose texture is the side file `uri`. */
export const texturedLimb = (uri, shape = {}) =>
  limbGlb({
    ...shape,
    change(json, store, writer) {
      json.images = [{ uri }];
      json.textures = [{ source: 0 }];
      json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
      for (const primitive of json.meshes[0].primitives) {
        const { count } = writer.json.accessors[primitive.attributes.POSITION];
        const uvs = Array.from({ length: count }, () => [0.5, 0.5]);
        primitive.attributes.TEXCOORD_0 = store(uvs, 'VEC2');
        primitive.material = 0;
      }
    },
  });
