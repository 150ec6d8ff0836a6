// The `Bone` and `Rig` structs of `shaders/fields.wgsl`.
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { isBlended, NEGATIVES, STATES, takesFromParent, type Rig } from '../model/rig.ts';
import { isRigid } from '../weights/bound-bones.ts';
import { restSlot, type PaletteLayout } from '../weights/palette.ts';
import { boneColor } from './colors.ts';

const WORDS = 20;
// What a bone's state may be, besides 0 to 2 for A to C.
const FOLLOWS_PANE = 3;
const INACTIVE = 4;
const TAKES_FROM = { all: 5, parent: 6 };

function stateCode(bone: Bone): number {
  if (!bone.active) return INACTIVE;
  if (isBlended(bone)) return TAKES_FROM[bone.takesFrom];
  return bone.state === null ? FOLLOWS_PANE : STATES.indexOf(bone.state);
}

const packColor = (node: number): number =>
  boneColor(node).reduce((packed, channel, i) => packed | (Math.round(255 * channel) << (8 * i)), 0);

export function boneRecords(doc: Document, layout: PaletteLayout): Float32Array {
  const floats = new Float32Array(WORDS * layout.nodes.length);
  const words = new Int32Array(floats.buffer);
  const { all, byNode } = bonesOf(doc);
  const givers = new Set(
    all.filter((bone) => bone.active && takesFromParent(bone)).map(({ parent }) => parent),
  );
  layout.bindings.forEach(({ mapped, mapless }, binding) => {
    for (const [node, slot] of [...mapped, ...mapless]) {
      const bone = byNode.get(node)!;
      const { head, tail, strength, scaleByLength, length, range } = bone;
      floats.set(
        [...head, strength, ...tail, scaleByLength ? length : 1, ...(range ?? [0, -1])],
        WORDS * slot,
      );
      words.set([stateCode(bone), packColor(node), node], WORDS * slot + 10);
      words.set([bone.parent, Number(givers.has(node))], WORDS * slot + 15);
    }
    const carrier = isRigid(doc, binding) ? doc.model.bindings[binding].carrier : -1;
    const [first = 0] = mapless.values();
    words.set([packColor(carrier), carrier, first, first + mapless.size], WORDS * restSlot(binding) + 11);
  });
  return floats;
}

export function rigRecord({ falloff, negatives, fasterBones }: Rig): Uint32Array {
  const words = Uint32Array.of(0, NEGATIVES.indexOf(negatives), Number(fasterBones), 0);
  new Float32Array(words.buffer)[0] = falloff;
  return words;
}
