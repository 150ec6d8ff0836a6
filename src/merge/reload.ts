// Puts a newer export of the open model under the artist's work.
import { underNewNames } from './carry-over.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Rig } from '../model/rig.ts';
import { EMPTY_MAP } from '../model/weight-map.ts';
import { borrowClips } from './borrow-clips.ts';
import { rigFromJson, rigToJson } from '../formats/rig-json.ts';

export interface Reloaded {
  /** The new model with its own weights, and the artist's rig and added clips. */
  readonly doc: Document;
  /** What no longer fits the model, by name. */
  readonly dropped: readonly string[];
}

/** `opened` is `current` as it came from the file. A rig that has not been touched since gives way to the new file's. */
export function reload(current: Document, opened: Document, incoming: Document): Reloaded {
  const dropped: string[] = [];
  const model = { ...incoming.model, identity: current.model.identity };
  const fresh = withAddedClips({ ...incoming, model }, current, dropped);
  const rig = current.rig === opened.rig ? incoming.rig : fitRig(current.rig, fresh, dropped);
  const maps = new Map(underNewNames(incoming.maps, current));
  for (const name of current.maps.keys())
    if (!opened.maps.has(name) && !maps.has(name)) maps.set(name, EMPTY_MAP);
  const attachments = new Map([...current.attachments, ...incoming.attachments]);
  return { doc: { ...fresh, maps, rig, attachments }, dropped };
}

function withAddedClips(doc: Document, old: Document, dropped: string[]): Document {
  const clips = old.clips.filter(
    ({ borrowed, name }) => borrowed && !doc.clips.some((own) => own.name === name),
  );
  try {
    return clips.length === 0 ? doc : borrowClips(doc, { ...old, clips }).doc;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    dropped.push(...clips.map(({ name }) => `the clip ${name}`));
    return doc;
  }
}

/** Takes the rig's entries one at a time, each after those that it may need. */
function fitRig(whole: Rig, doc: Document, dropped: string[]): Rig {
  if (fits(whole, doc)) return whole;
  const lists = { helpers: [], controls: [], constraints: [], keys: [], limbs: [] };
  let rig: Rig = { ...whole, ...lists, bones: new Map(), pose: new Map(), humanoid: null };
  const add = (name: string, change: Partial<Rig>): void => {
    if (fits({ ...rig, ...change }, doc)) rig = { ...rig, ...change };
    else if (!dropped.includes(name)) dropped.push(name);
  };
  for (const list of ['helpers', 'controls'] as const)
    for (const node of whole[list]) add(node.name, { [list]: [...rig[list], node] });
  for (const [name, settings] of whole.bones)
    add(`the settings of ${name}`, { bones: new Map(rig.bones).set(name, settings) });
  for (const [name, offset] of whole.pose)
    add(`the pose of ${name}`, { pose: new Map(rig.pose).set(name, offset) });
  add('the humanoid mapping', { humanoid: whole.humanoid });
  for (const one of whole.constraints) add(one.name, { constraints: [...rig.constraints, one] });
  for (const track of whole.keys) add(`keys on ${track.name}`, { keys: [...rig.keys, track] });
  for (const limb of whole.limbs) add(`a compressed limb in ${limb.clip}`, { limbs: [...rig.limbs, limb] });
  return rig;
}

function fits(rig: Rig, doc: Document): boolean {
  try {
    rigFromJson(rigToJson(rig), doc);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
