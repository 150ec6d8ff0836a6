import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { freeName } from '../model/names.ts';
import { EMPTY_MAP } from '../model/weight-map.ts';
import type { Edit } from './edit.ts';
import { requireUnlocked } from './rows.ts';
import { setBone, setRig } from './settings.ts';

/** A name that a bone uses is taken even while its map is empty. */
const isTaken = (doc: Document, name: string): boolean => doc.maps.has(name) || bonesOf(doc).byMap.has(name);

export const freeMapName = (doc: Document, wanted: string): string =>
  freeName(wanted, (name) => isTaken(doc, name));

function requireFree(doc: Document, name: string): void {
  if (name.trim() === '') throw new InputError('A map needs a name.');
  if (isTaken(doc, name)) throw new InputError(`There is already a map named "${name}".`);
}

export const createMap =
  (name: string): Edit =>
  (doc) => {
    requireFree(doc, name);
    return { ...doc, maps: new Map(doc.maps).set(name, EMPTY_MAP) };
  };

export const renameMap =
  (from: string, to: string): Edit =>
  (doc) => {
    if (from === to) return doc;
    requireFree(doc, to);
    const renamed = (name: string): string => (name === from ? to : name);
    const maps = new Map([...doc.maps].map(([name, map]) => [renamed(name), map]));
    return (bonesOf(doc).byMap.get(from) ?? []).reduce(
      (next, bone) => setBone(bone.name, { map: to })(next),
      setRig({ lockedMaps: doc.rig.lockedMaps.map(renamed) })({ ...doc, maps }),
    );
  };

/** Bones that used the map keep its name, and so have an empty map. */
export const deleteMap =
  (name: string): Edit =>
  (doc) => {
    requireUnlocked(doc, name);
    const maps = new Map(doc.maps);
    return maps.delete(name) ? { ...doc, maps } : doc;
  };

/** No map means distance alone, which only state A looks at. */
export const assignMap = (bone: string, map: string | null): Edit =>
  setBone(bone, map === null ? { map, state: 'a' } : { map });

export const lockMap =
  (name: string, locked: boolean): Edit =>
  (doc) => {
    const others = doc.rig.lockedMaps.filter((other) => other !== name);
    return setRig({ lockedMaps: locked ? [...others, name] : others })(doc);
  };
