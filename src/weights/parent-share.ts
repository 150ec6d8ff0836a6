import type { Document } from '../model/document.ts';
import { takesFromParent } from '../model/rig.ts';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';

/** For a bone that takes from its parent: why there is no weight to take on any vertex, if that is so. */
export function whyParentGivesNothing(doc: Document, bone: Bone): string | undefined {
  const parent = bonesOf(doc).byNode.get(bone.parent);
  if (!parent) return 'It has no bone above it to take weight from';
  if (!parent.active) return `"${parent.name}" is switched off and has no weight to give`;
  if (parent.map !== null && !doc.maps.get(parent.map)?.size) {
    const carries = doc.model.bindings.some(({ carrier }) => carrier === parent.node);
    return `"${parent.name}" ${carries ? 'carries only rigid parts and ' : ''}has no weight to give`;
  }
  return takesFromParent(parent) ? whyParentGivesNothing(doc, parent) : undefined;
}
