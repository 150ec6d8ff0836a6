import type { GLTF } from '@gltf-transform/core';
import { toTriple } from '../../math/types.ts';
import { PLAIN_MATERIAL, type Image, type Material, type Texture, type Wrap } from '../../model/scene.ts';
import { KTX2 } from '../ktx2.ts';
import type { Glb } from './glb.ts';
import { entry, extensionOf } from './lookup.ts';

const WRAPS: Record<number, Wrap> = { 33071: 'clamp-to-edge', 33648: 'mirror-repeat' };
const NEAREST = 9728;
const SIGNATURES: readonly [type: string, start: RegExp][] = [
  ['image/png', /^.PNG/s],
  ['image/jpeg', /^\xff\xd8/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/avif', /^.{4}ftypavi/s],
  [KTX2, /^.KTX 20/s],
];

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
}

export function imageType(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** Base colour, from either of glTF's two material models. */
export function baseColorOf(material: GLTF.IMaterial): { factor?: number[]; texture?: GLTF.ITextureInfo } {
  const old = extensionOf<SpecularGlossiness>(material, 'KHR_materials_pbrSpecularGlossiness');
  const { baseColorFactor, baseColorTexture } = material.pbrMetallicRoughness ?? {};
  return { factor: old?.diffuseFactor ?? baseColorFactor, texture: old?.diffuseTexture ?? baseColorTexture };
}

/** The file's materials, then one for primitives that name none. Only images that they show are kept. */
export function readMaterials(glb: Glb, notices: Set<string>): { materials: Material[]; images: Image[] } {
  const images: Image[] = [];
  const kept = new Map<number, number>();
  const readTexture = ({ index }: GLTF.ITextureInfo): Texture | null => {
    const texture = entry(glb.json.textures, index, 'texture');
    const source = sourceOf(texture);
    if (source === undefined) return null;
    if (!kept.has(source)) {
      const image = readImage(glb, source, notices);
      kept.set(source, image ? images.push(image) - 1 : -1);
    }
    const { wrapS = 0, wrapT = 0, magFilter } = glb.json.samplers?.[texture.sampler ?? -1] ?? {};
    const [image, wrapU, wrapV] = [kept.get(source)!, WRAPS[wrapS] ?? 'repeat', WRAPS[wrapT] ?? 'repeat'];
    return image < 0 ? null : { image, wrapU, wrapV, nearest: magFilter === NEAREST };
  };

  const materials = (glb.json.materials ?? []).map((material, index): Material => {
    const { factor, texture: info } = baseColorOf(material);
    const texture = info ? readTexture(info) : null;
    // White under a texture that cannot be shown would glare.
    const [r, g, b, a = 1] = info && !texture ? PLAIN_MATERIAL.color : (factor ?? [1, 1, 1]);
    return {
      name: (typeof material.name === 'string' && material.name) || `material_${index}`,
      color: [r, g, b, a],
      texture,
      emissive: toTriple((material.emissiveTexture ? undefined : material.emissiveFactor) ?? [0, 0, 0]),
      roughness: material.pbrMetallicRoughness?.roughnessFactor ?? 1,
      alphaMode: material.alphaMode === 'BLEND' ? 'blend' : material.alphaMode === 'MASK' ? 'mask' : 'opaque',
      alphaCutoff: material.alphaCutoff ?? 0.5,
      doubleSided: material.doubleSided === true,
      unlit: extensionOf(material, 'KHR_materials_unlit') !== undefined,
    };
  });
  return { materials: [...materials, PLAIN_MATERIAL], images };
}

function sourceOf(texture: GLTF.ITexture): number | undefined {
  const from = (name: string): number | undefined => extensionOf<GLTF.ITexture>(texture, name)?.source;
  return from('EXT_texture_webp') ?? texture.source ?? from('EXT_texture_avif') ?? from('KHR_texture_basisu');
}

function readImage({ json, bin }: Glb, index: number, notices: Set<string>): Image | null {
  const { uri, bufferView, name = `image ${index}` } = entry(json.images, index, 'image');
  if (bufferView === undefined) {
    notices.add(`The texture "${uri ?? name}" was not found beside the model, so its surfaces are plain.`);
    return null;
  }
  const { byteOffset = 0, byteLength } = entry(json.bufferViews, bufferView, 'buffer view');
  const bytes = bin.subarray(byteOffset, byteOffset + byteLength);
  const mimeType = imageType(bytes);
  if (mimeType) return { name, mimeType, bytes };
  notices.add(
    `The texture "${name}" is in an unknown format, which is not shown here. Saving and exporting keep it.`,
  );
  return null;
}
