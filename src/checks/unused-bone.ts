import { bonesOf } from '../model/skeleton/bones.ts';
import { isBlended } from '../model/rig.ts';
import { restJointsOf } from '../model/skeleton/rest-joints.ts';
import { counted, listed } from '../model/words.ts';
import type { Check } from './finding.ts';

/** It has no fix, since such a bone may carry others or hold a prop. */
export const unusedBone: Check = {
  title: 'Unused bones',
  severity: 'info',
  find({ doc, bones, starts }) {
    const used = new Set(doc.model.bindings.map(({ carrier }) => carrier));
    for (const joint of restJointsOf(doc.model.skeleton)) used.add(joint);
    for (const bone of bones.subarray(0, starts.at(-1))) used.add(bone);
    const names = bonesOf(doc)
      .all.filter((bone) => bone.active && bone.map !== null && !isBlended(bone) && !used.has(bone.node))
      .map(({ name }) => name);
    return {
      bones: names,
      message: `${counted(names.length, 'bone weighs', 'bones weigh')} no vertex: ${listed(names, 6)}.`,
    };
  },
};
