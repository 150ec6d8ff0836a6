// VRM 0 keeps its shading in a list beside the file's materials, with one entry for each of them.
import type { Gltf } from '../gltf/glb.ts';
import { extensionOf } from '../gltf/lookup.ts';

export interface VrmMaterial {
  name?: string;
  shader: string;
  /** By the shader's name for each, an index into the file's textures. */
  textureProperties?: Record<string, number>;
  [setting: string]: unknown;
}

/** Undefined unless it is a VRM 0 with such a list. */
export function vrmMaterialsOf(json: Gltf): VrmMaterial[] | undefined {
  const list = extensionOf<{ materialProperties?: unknown }>(json, 'VRM')?.materialProperties;
  return Array.isArray(list) ? list : undefined;
}

/** The entry which tells a VRM program to use the glTF material as it is. */
export const plainVrmMaterial = (name: string | undefined): VrmMaterial => ({
  name,
  shader: 'VRM_USE_GLTFSHADER',
  renderQueue: -1,
  keywordMap: {},
  tagMap: {},
  floatProperties: {},
  vectorProperties: {},
  textureProperties: {},
});
