import type { Rig } from './rig.ts';
import type { WeightMap } from './weight-map.ts';

/**
 * A character's weights at one time: its maps, and the rig whose bone settings turn those into weights.
 * Any document is one. The maps are numbered for the model of the document that they are used with.
 */
export interface Version {
  readonly maps: ReadonlyMap<string, WeightMap>;
  readonly rig: Rig;
}

/** A version that the artist has kept. It shares with other versions every page that is the same. */
export interface Snapshot {
  /** It stays through a change of name. */
  readonly id: string;
  readonly name: string;
  /** When it was taken, in milliseconds since 1970. */
  readonly time: number;
  readonly version: Version;
}
