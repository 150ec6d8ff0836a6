// Finds arms and legs by the words in their bones' names, whatever stands before and after those.
import type { Model } from '../model/document.ts';
import { SIDES, type RoleNodes, type Side } from '../model/roles.ts';
import { boneParents, isWithin } from '../model/skeleton/skeleton.ts';
import { fleshOf } from './flesh.ts';

export const SIDE_WORDS: Record<Side, RegExp> = {
  left: /\b(left|l|lf|lft)\b|^左/,
  right: /\b(right|r|rt|rgt)\b|^右/,
};
/** Bones that help a limb along, or steer it, and are not one of its joints. */
const AUXILIARY = /twist|roll|\b(ik|pole|target|ctrl|control|share|helper|slot|end|nub)\b|捩|ｉｋ|先/;

/** For each joint, the words that name it, best first. The Japanese are MikuMikuDance's, where a D marks a deforming copy. */
const LIMBS = [
  {
    roles: ['UpperArm', 'LowerArm', 'Hand'],
    upper: [/\bup(per)? ?arm|arm ?up(per)?\b|humerus/, /\barm\b/, /^[左右]腕$/],
    lower: [/fore ?arm|low(er)? ?arm|arm ?low(er)?\b|elbow/, /^[左右](ひじ|肘)$/],
    end: [/hand\b/, /wrist/, /palm/, /^[左右]手首$/],
  },
  {
    roles: ['UpperLeg', 'LowerLeg', 'Foot'],
    upper: [/thigh|\bup(per)? ?leg|leg ?up(per)?\b|femur/, /\bleg\b/, /^[左右]足[dｄ]?$/],
    lower: [
      /calf|shin|low(er)? ?leg|leg ?low(er)?\b|knee/,
      /^(?!.*\bup(per)?\b).*\bleg\b/,
      /^[左右](ひざ|膝)[dｄ]?$/,
    ],
    end: [/ankle|foot\b/, /^[左右]足首[dｄ]?$/],
  },
] as const;

/** In lower case, with a space between words. `mixamorig:LeftForeArm_01` is "mixamorig left fore arm". */
export const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .replace(/(left|right)/g, ' $1 ')
    .replace(/ +/g, ' ')
    .trim();

/** A hand or foot that is named, but hangs elsewhere, is still given: the check that follows can then say so. */
export function limbsByName(model: Model): RoleNodes {
  const { skeleton } = model;
  const parents = boneParents(skeleton);
  const words = skeleton.names.map(wordsOf);
  const { below } = fleshOf(model);
  const found: RoleNodes = {};
  for (const side of SIDES) {
    const own = skeleton.bones.filter(
      (bone) => SIDE_WORDS[side].test(words[bone]) && !AUXILIARY.test(words[bone]),
    );
    const first = (patterns: readonly RegExp[], test: (bone: number) => boolean): number | undefined =>
      patterns.flatMap((pattern) => own.filter((bone) => pattern.test(words[bone]) && test(bone)))[0];
    for (const { roles, ...names } of LIMBS) {
      // Control bones have the same names, but move no flesh.
      const lower = first(names.lower, (bone) => below[bone] > 0);
      if (lower === undefined) continue;
      let above = parents[lower];
      while (above >= 0 && AUXILIARY.test(words[above])) above = parents[above];
      const upper = first(names.upper, (bone) => bone !== lower && isWithin(skeleton, bone, lower));
      found[`${side}${roles[0]}`] = upper ?? (above < 0 ? undefined : above);
      found[`${side}${roles[1]}`] = lower;
      found[`${side}${roles[2]}`] =
        first(names.end, (bone) => bone !== lower && isWithin(skeleton, lower, bone)) ??
        first(names.end, (bone) => below[bone] > 0);
    }
  }
  return found;
}
