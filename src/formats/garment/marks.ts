// A mesh that was added from another file is a node with `extras.garment`, which holds the name of that file.
import type { GLTF } from '@gltf-transform/core';
import type { Model } from '../../model/document.ts';
import type { Gltf } from '../gltf/glb.ts';
import type { Hierarchy } from '../gltf/nodes.ts';

export const garmentMark = (file: string): GLTF.INode['extras'] => ({ garment: file });

/** Only a node that is still as it was added counts: a skinned mesh with no parent and no children. */
export function readGarments(json: Gltf, { nodes }: Hierarchy): Map<number, string> | undefined {
  const garments = new Map<number, string>();
  nodes.forEach(({ fileIndex, parent }, node) => {
    const { extras, mesh, skin, children } = json.nodes![fileIndex];
    const isAsAdded = parent < 0 && !children && mesh !== undefined && skin !== undefined;
    if (isAsAdded && typeof extras?.garment === 'string') garments.set(node, extras.garment);
  });
  return garments.size > 0 ? garments : undefined;
}

/** In an export, a garment is a mesh like any other. */
export function dropGarmentMarks(json: Gltf, { garments, fileNodes }: Model): void {
  for (const node of garments?.keys() ?? []) delete json.nodes![fileNodes[node]].extras;
}
