// Moving, deleting and easing keys that are already set.
import { sameTime, type Ease, type Key, type KeyTrack } from '../model/keys.ts';
import type { Edit } from './edit.ts';
import { withKey } from './keyed-poses.ts';
import { setRig } from './settings.ts';

/** The keys at one time, on the tracks that pass a test. */
export interface KeyColumn {
  readonly time: number;
  readonly includes: (track: KeyTrack) => boolean;
}

const replaceKeys =
  ({ time, includes }: KeyColumn, replace: (key: Key) => Key | undefined): Edit =>
  (doc) => {
    const tracks = doc.rig.keys.map((track) => {
      const old = includes(track) ? track.keys.find((key) => sameTime(key.time, time)) : undefined;
      if (!old) return track;
      const others = track.keys.filter((other) => other !== old);
      const key = replace(old);
      return { ...track, keys: key ? withKey(others, key) : others };
    });
    return setRig({ keys: tracks.filter(({ keys }) => keys.length > 0) })(doc);
  };

export const deleteKeys = (column: KeyColumn): Edit => replaceKeys(column, () => undefined);

/** They replace any keys that they land on. */
export const moveKeys = (column: KeyColumn, time: number): Edit =>
  replaceKeys(column, (key) => ({ ...key, time }));

export const easeKeys = (column: KeyColumn, ease: Ease): Edit =>
  replaceKeys(column, (key) => ({ ...key, ease }));
