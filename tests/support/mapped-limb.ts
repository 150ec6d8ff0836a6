// The limb in a material that has every map of glTF's metallic-roughness model.
import { PNG } from 'pngjs';
import { limbGlb, tube } from './gltf.ts';

const SIDES = 32;
const RINGS = 11;
const SIZE = 64;

/** `texel` gives red, green, blue and perhaps alpha, from 0 to 1, for u and v. */
export function imageOf(texel) {
  const png = new PNG({ width: SIZE, height: SIZE });
  for (let i = 0; i < SIZE * SIZE; i++) {
    const [r, g, b, a = 1] = texel(((i % SIZE) + 0.5) / SIZE, (Math.floor(i / SIZE) + 0.5) / SIZE);
    png.data.set(
      [r, g, b, a].map((part) => Math.round(255 * part)),
      4 * i,
    );
  }
  return { uri: `data:image/png;base64,${PNG.sync.write(png).toString('base64')}` };
}

const wave = (at) => Math.sin(2 * Math.PI * at);

function bumps(u, v) {
  const [x, y] = [0.55 * wave(3 * u), 0.55 * wave(2 * v)];
  return [x, y, Math.sqrt(1 - x * x - y * y)].map((part) => 0.5 + 0.5 * part);
}

/**
 * With `tangents` the file has its own, turned by that many radians from the way that u grows, so that they cannot be
 * mistaken for derived ones. `material` overrides fields of the material.
 */
export const mappedLimbGlb = ({ tangents, material, change = () => {} } = {}) =>
  limbGlb({
    sides: SIDES,
    radius: 0.3,
    change(json, store) {
      json.images = [
        imageOf((u, v) => [0.7 + 0.2 * wave(u), 0.5, 0.4 + 0.2 * wave(v)]),
        imageOf(bumps),
        imageOf((u, v) => [0.7 + 0.3 * wave(v), 0.55 + 0.3 * wave(u), 0.5 + 0.5 * wave(v)]),
        imageOf((u) => [0, 0.2 + 0.2 * wave(2 * u), 0]),
      ];
      json.textures = json.images.map((_, source) => ({ source }));
      json.extensionsUsed = ['KHR_texture_transform', 'KHR_materials_emissive_strength'];
      const placed = (transform) => ({ KHR_texture_transform: transform });
      json.materials = [
        {
          pbrMetallicRoughness: {
            baseColorTexture: { index: 0 },
            metallicRoughnessTexture: { index: 2, extensions: placed({ scale: [2, 1] }) },
          },
          normalTexture: { index: 1, scale: 0.9 },
          occlusionTexture: { index: 2, texCoord: 1, strength: 0.6 },
          emissiveTexture: { index: 3, texCoord: 1, extensions: placed({ offset: [0.2, 0], rotation: 0.5 }) },
          emissiveFactor: [0.5, 0.5, 0.5],
          extensions: { KHR_materials_emissive_strength: { emissiveStrength: 3 } },
          ...material,
        },
      ];
      const { normals } = tube({ rings: RINGS, sides: SIDES });
      const uvs = normals.map((_, i) => [
        (i % (SIDES + 1)) / SIDES,
        1 - Math.floor(i / (SIDES + 1)) / (RINGS - 1),
      ]);
      for (const primitive of json.meshes[0].primitives) {
        primitive.material = 0;
        primitive.attributes.TEXCOORD_0 = store(uvs, 'VEC2');
        primitive.attributes.TEXCOORD_1 = store(
          uvs.map(([u, v]) => [v, 3 * u]),
          'VEC2',
        );
        if (tangents === undefined) continue;
        const [cos, sin] = [Math.cos(tangents), Math.sin(tangents)];
        primitive.attributes.TANGENT = store(
          normals.map(([x, , z]) => [cos * z, sin, -cos * x, 1]),
          'VEC4',
        );
      }
      delete json.nodes[5].mesh;
      change(json, store);
    },
  });
