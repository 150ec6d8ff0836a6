// The artist's own keys. They lie on top of a clip, or of the default pose.
export const EASES = ['step', 'linear', 'smooth'] as const;
export type Ease = (typeof EASES)[number];

/** Numbers and lists of numbers blend between keys. Anything else steps. */
export type Value = number | readonly number[] | boolean | string | null;

export interface Key {
  /** Seconds, in the clip's own time. */
  readonly time: number;
  readonly value: Value;
  /** How the value leaves this key. */
  readonly ease: Ease;
}

/** What has fields. A control counts as a bone here. */
export interface Owner {
  readonly owner: 'bone' | 'constraint';
  readonly name: string;
}

export interface Target extends Owner {
  /** A part of a bone's offset, or a path into a constraint, such as `plane.roll`. */
  readonly field: string;
}

export interface KeyTrack extends Target {
  /** By name. Null is the default pose. */
  readonly clip: string | null;
  /** In order of time, and at least one. */
  readonly keys: readonly Key[];
}

/** Keys nearer than this, in seconds, are at one time. */
const SAME_TIME = 1e-4;

export const sameTime = (a: number, b: number): boolean => Math.abs(a - b) < SAME_TIME;

export const sameOwner = (a: Owner, b: Owner): boolean => a.owner === b.owner && a.name === b.name;

export const sameTarget = (a: Target, b: Target): boolean => sameOwner(a, b) && a.field === b.field;

export const findTrack = (
  tracks: readonly KeyTrack[],
  clip: string | null,
  target: Target,
): KeyTrack | undefined => tracks.find((track) => track.clip === clip && sameTarget(track, target));
