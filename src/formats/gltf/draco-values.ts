import type { GLTF, TypedArray } from '@gltf-transform/core';
import { DRACO, type Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { extensionOf } from './lookup.ts';

export const SKIN_ATTRIBUTE = /^(JOINTS|WEIGHTS)_\d+$/;

/** The attributes in a primitive's Draco stream, by name. Undefined for a plain primitive. */
export const dracoAttributesOf = (primitive: GLTF.IMeshPrimitive): Record<string, number> | undefined =>
  extensionOf<Partial<GLTF.IMeshPrimitive>>(primitive, DRACO)?.attributes;

export const primitivesOf = (json: Gltf): GLTF.IMeshPrimitive[] =>
  (json.meshes ?? []).flatMap((mesh) => mesh.primitives ?? []);

/** The accessors whose values are in the primitive's Draco stream. */
export function compressedAccessors(primitive: GLTF.IMeshPrimitive): number[] {
  const compressed = dracoAttributesOf(primitive);
  if (!compressed) return [];
  const attributes = Object.keys(compressed).map((name) => primitive.attributes[name]);
  return [...attributes, primitive.indices].filter((accessor) => accessor !== undefined);
}

/** By accessor. Kept from opening, so that Save and Export need no decoder. */
export function readDracoValues(json: Gltf, accessors: Accessors): Map<number, TypedArray> {
  const compressed = primitivesOf(json).flatMap(compressedAccessors);
  return new Map(compressed.map((accessor) => [accessor, accessors.raw(accessor)]));
}
