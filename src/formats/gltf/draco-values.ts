import type { TypedArray } from '@gltf-transform/core';
import type { Accessors } from './accessors.ts';
import { compressedAccessors, primitivesOf } from './draco-primitives.ts';
import type { Gltf } from './glb.ts';

/** By accessor. Kept from opening, so that Save and Export need no decoder. */
export function readDracoValues(json: Gltf, accessors: Accessors): Map<number, TypedArray> {
  const compressed = primitivesOf(json).flatMap(compressedAccessors);
  return new Map(compressed.map((accessor) => [accessor, accessors.raw(accessor)]));
}
