import { derived } from '../derived.ts';
import type { Skeleton } from '../document.ts';

/** A prefix or a suffix counts when at least this share of the bones have it, and at least this many. */
const LEAST_SHARE = 0.6;
const LEAST_BONES = 3;
/** Before a letter that follows a separator, or before a capital that follows a small letter. */
const WORD_START = /(?<=[:|_\-. ])(?=\p{L})|(?<=\p{Ll})(?=\p{Lu})/gu;
/** A side tells bones apart, however many of them share it. */
const TELLING = /(left|right|(?<!\p{L})[lr])[:|_\-. ]?$/iu;
/** A last word of two letters or more, with its separator. One letter may be a side, and so may these words. */
const LAST_WORD = /(?<=.)[:|_\-. ](?!(?:left|right)$)\p{L}{2,}$/iu;

const leastSharing = (boneCount: number): number => Math.max(LEAST_BONES, LEAST_SHARE * boneCount);

/** What an exporter has put before most bone names, such as "mixamorig:" or "DEF-". Empty if there is none. */
export const sharedPrefix = derived(({ names, bones }: Skeleton): string => {
  const counts = new Map<string, number>();
  for (const bone of bones) {
    for (const { index } of names[bone].matchAll(WORD_START)) {
      const prefix = names[bone].slice(0, index);
      if (TELLING.test(prefix)) break;
      counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    }
  }
  const all = new Set(bones.map((bone) => names[bone]));
  const confuses = (prefix: string): boolean =>
    [...all].some((name) => name.startsWith(prefix) && all.has(name.slice(prefix.length)));
  const least = leastSharing(bones.length);
  const shared = [...counts.keys()].filter((prefix) => counts.get(prefix)! >= least && !confuses(prefix));
  return shared.sort((a, b) => b.length - a.length).at(0) ?? '';
});

/** What has been put after most bone names, such as "_Armature" or "_jnt". Empty if there is none. */
export const sharedSuffix = derived((skeleton: Skeleton): string => {
  const prefix = sharedPrefix(skeleton);
  const names = Array.from(skeleton.bones, (bone) => withoutPrefix(skeleton.names[bone], prefix));
  const counts = new Map<string, number>();
  for (const name of names) {
    const suffix = LAST_WORD.exec(name)?.[0];
    if (suffix) counts.set(suffix, (counts.get(suffix) ?? 0) + 1);
  }
  const suffix = [...counts.keys()].find((one) => counts.get(one)! >= leastSharing(names.length)) ?? '';
  const shortNames = new Set(names.map((name) => withoutSuffix(name, suffix)));
  return shortNames.size === names.length ? suffix : '';
});

export const withoutSuffix = (name: string, suffix: string): string =>
  name.endsWith(suffix) && name !== suffix ? name.slice(0, name.length - suffix.length) : name;

export const withoutPrefix = (name: string, prefix: string): string =>
  name.startsWith(prefix) && name !== prefix ? name.slice(prefix.length) : name;
