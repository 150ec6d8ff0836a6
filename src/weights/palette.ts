// The palette holds one 3×4 matrix, row by row, for each slot. A slot is a bone as one binding sees it.
import { IDENTITY } from '../math/affine.ts';
import type { Mat4 } from '../math/types.ts';
import { bonesOf, type Bones } from '../model/skeleton/bones.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model, Skeleton } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { skeletonOf } from '../model/skeleton/skeleton.ts';
import { boundBones, staysRigid, type BoundBones } from './bound-bones.ts';
import { boneInverseBind, followingHelpers } from './inverse-binds.ts';

export const SLOT_SIZE = 12;

/** The slot that places a binding's undeformed mesh. Slot 0 stays all zeros, and stands for no influence. */
export const restSlot = (binding: number): number => 1 + binding;

export interface BindingSlots {
  /** By node, for bones that act through a map. */
  readonly mapped: ReadonlyMap<number, number>;
  /** By node, for bones without one. These are consecutive, so a shader can walk them. */
  readonly mapless: ReadonlyMap<number, number>;
}

export interface PaletteLayout {
  /** For each slot, the node whose world matrix moves it, or -1. */
  readonly nodes: Int32Array;
  /** For each slot, from stored vertices to that node's space. */
  readonly offsets: readonly Mat4[];
  readonly bindings: readonly BindingSlots[];
  /** Two layouts of one model that agree on this number their mapped bones alike. */
  readonly numbering: string;
}

/** The same object for as long as no slot changes. Painting with a skin's own joints never changes one. */
export const paletteLayout = (doc: Document): PaletteLayout =>
  layoutFor(doc.model, skeletonOf(doc), bonesOf(doc), boundBones(doc));

/** What a layout depends on, besides the model and the skeleton. */
interface Members {
  /** For each binding, the mapped bones that its skin does not list. */
  readonly added: readonly (readonly number[])[];
  /** For each binding, the bones without a map that reach it. */
  readonly mapless: readonly (readonly number[])[];
  readonly following: readonly number[];
}

const layoutFor = derived(
  (model: Model, skeleton: Skeleton, bones: Bones, bound: BoundBones): PaletteLayout => {
    const mapless = bones.mapless.map((bone) => bone.node);
    const members: Members = {
      added: model.bindings.map(({ inverseBinds }, i) => bound[i].filter((bone) => !inverseBinds.has(bone))),
      mapless: model.bindings.map((binding, i) => (staysRigid(binding, bound[i]) ? [] : mapless)),
      following: followingHelpers(model, bones),
    };
    // As text, so that equal lists count as the same argument.
    return layOut(model, skeleton, JSON.stringify(members));
  },
);

const layOut = derived((model: Model, skeleton: Skeleton, members: string): PaletteLayout => {
  const { added, mapless, following }: Members = JSON.parse(members);
  const nodes = [-1, ...model.bindings.map((binding) => binding.anchor)];
  const offsets = [new Float64Array(16), ...model.bindings.map((binding) => binding.anchorOffset)];
  const allot = (bones: readonly number[], binding: number): Map<number, number> =>
    new Map(
      bones.map((bone) => {
        offsets.push(boneInverseBind(skeleton, following, model.bindings[binding], bone));
        return [bone, nodes.push(bone) - 1];
      }),
    );
  const mapped = added.map((bones, i) => allot([...model.bindings[i].inverseBinds.keys(), ...bones], i));
  const bindings = mapless.map((bones, i) => ({ mapped: mapped[i], mapless: allot(bones, i) }));
  return { nodes: Int32Array.from(nodes), offsets, bindings, numbering: JSON.stringify(added) };
});

/** A node that is no bone of the binding, as the rest joint is not, gets the rest slot. */
export function slotOf({ bindings }: PaletteLayout, binding: number, node: number): number {
  return bindings[binding].mapless.get(node) ?? bindings[binding].mapped.get(node) ?? restSlot(binding);
}

export function writePalette(layout: PaletteLayout, pose: Pose, out: Float32Array | Float64Array): void {
  for (let slot = 1; slot < layout.nodes.length; slot++) {
    const world = layout.nodes[slot] < 0 ? IDENTITY : pose.world[layout.nodes[slot]];
    const offset = layout.offsets[slot];
    for (let row = 0, at = slot * SLOT_SIZE; row < 3; row++, at += 4) {
      const x = world[row];
      const y = world[row + 4];
      const z = world[row + 8];
      out[at] = x * offset[0] + y * offset[1] + z * offset[2];
      out[at + 1] = x * offset[4] + y * offset[5] + z * offset[6];
      out[at + 2] = x * offset[8] + y * offset[9] + z * offset[10];
      out[at + 3] = x * offset[12] + y * offset[13] + z * offset[14] + world[row + 12];
    }
  }
}
