import type { Triple } from '../math/types.ts';

/** A: distance × map, normalized. B: map only, normalized. C: map only, cumulative. */
export const STATES = ['a', 'b', 'c'] as const;
export type State = (typeof STATES)[number];

export const NEGATIVES = ['clamp', 'signed', 'absolute'] as const;
export type Negatives = (typeof NEGATIVES)[number];

export const AXES = ['x', 'y', 'z'] as const;

export const MAX_FALLOFF = 128;

export interface BoneSettings {
  readonly active: boolean;
  /** Null means the value 1 everywhere. */
  readonly map: string | null;
  /** Null follows the pane. */
  readonly state: State | null;
  readonly strength: number;
  readonly scaleByLength: boolean;
  /** Minimum and maximum distance in metres. */
  readonly range: readonly [number, number] | null;
  /** In the bind pose, in world space. Null keeps the tail that import worked out. */
  readonly tail: Triple | null;
}

/** A bone that the artist added. */
export interface Helper {
  readonly name: string;
  /** A node of the file or an earlier helper. Null is the world. */
  readonly parent: string | null;
  /** In the bind pose, in world space. */
  readonly head: Triple;
}

/** The plane on which the coordinate along `axis` equals `offset`, in the bind pose. */
export interface MirrorPlane {
  readonly axis: (typeof AXES)[number];
  readonly offset: number;
}

/** All that the artist sets apart from map values. It names bones, so it outlives a re-export of the model. */
export interface Rig {
  readonly falloff: number;
  readonly negatives: Negatives;
  readonly fasterBones: boolean;
  /** The state that is baked into saved and exported weights. */
  readonly state: State;
  /** Only what differs from a bone's defaults. */
  readonly bones: ReadonlyMap<string, Partial<BoneSettings>>;
  readonly helpers: readonly Helper[];
  readonly lockedMaps: readonly string[];
  /** Null uses the plane detected from the mesh. */
  readonly mirror: MirrorPlane | null;
}

export const DEFAULT_RIG: Rig = {
  falloff: 5,
  negatives: 'clamp',
  fasterBones: false,
  state: 'b',
  bones: new Map(),
  helpers: [],
  lockedMaps: [],
  mirror: null,
};

/** A file's bone uses the map of its own name and follows the pane. A helper works by distance alone. */
export function boneDefaults(rig: Pick<Rig, 'helpers'>, name: string): BoneSettings {
  const isHelper = rig.helpers.some((helper) => helper.name === name);
  return {
    active: true,
    map: isHelper ? null : name,
    state: isHelper ? 'a' : null,
    strength: 1,
    scaleByLength: false,
    range: null,
    tail: null,
  };
}

export function boneSettings(rig: Pick<Rig, 'helpers' | 'bones'>, name: string): BoneSettings {
  return { ...boneDefaults(rig, name), ...rig.bones.get(name) };
}
