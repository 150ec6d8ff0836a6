// A bone that is inactive and has no values is left out of an export's skins. Its node stays, with its animation.
import type { GLTF } from '@gltf-transform/core';
import type { Document, Part } from '../../model/document.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import type { Gltf } from './glb.ts';

/** By node. */
export const removedBonesOf = (doc: Document): Set<number> =>
  new Set(
    bonesOf(doc)
      .all.filter(({ active, map }) => !active && (map === null || !doc.maps.get(map)?.size))
      .map(({ node }) => node),
  );

/**
 * Whether `parts` are all that uses a skin. Points, lines and the meshes of other scenes are not read, so their
 * weights cannot be rewritten for a shorter list of joints.
 */
export function coversSkin(json: Gltf, { model }: Document, skin: number, parts: readonly Part[]): boolean {
  const covered = new Map<number, number>();
  for (const { node, primitives } of parts)
    covered.set(model.fileNodes[node], (covered.get(model.fileNodes[node]) ?? 0) + primitives.length);
  const primitiveCount = ({ mesh }: GLTF.INode): number => json.meshes?.[mesh ?? -1]?.primitives.length ?? 0;
  return json.nodes!.every((node, i) => node.skin !== skin || primitiveCount(node) === (covered.get(i) ?? 0));
}
