// Between a rig and its JSON, with every name checked against the model.
import type * as z from 'zod/mini';
import { checkConstraints } from '../constraints/dependencies.ts';
import { isKeyable, kindOf } from '../constraints/kinds.ts';
import { clipsOf } from '../model/clips.ts';
import type { Document } from '../model/document.ts';
import { readPath, withPath } from '../model/field-path.ts';
import { InputError } from '../model/input-error.ts';
import { trackId, type KeyTrack } from '../model/keys.ts';
import { uniqueNames } from '../model/names.ts';
import { DEFAULT_RIG, type Constraint, type Rig } from '../model/rig.ts';
import { findNode, skeletonOf } from '../model/skeleton/skeleton.ts';
import { boneSchema, offsetSchema, rigSchema } from './rig-schema.ts';
import { parseWith } from './schema.ts';

export const rigToJson = (rig: Rig): object => ({
  ...rig,
  bones: Object.fromEntries(rig.bones),
  pose: Object.fromEntries(rig.pose),
  keys: rig.keys.map(({ unkeyed: _, ...track }) => track),
});

/** `target` is the document that the rig is meant for. */
export function rigFromJson(json: unknown, target: Document): Rig {
  const rig = parseRig(json);
  const doc = { ...target, maps: new Map(), rig };
  checkOwnClips(doc);
  checkNames(doc);
  checkConstraints(doc);
  checkTracks(rig);
  return rig;
}

/** Checks its form alone, and none of its names. */
export function parseRig(json: unknown): Rig {
  const parsed = parseWith(rigSchema, json, 'the rig');
  // Read again from the input, because a parsed record drops a bone that is named "__proto__".
  const byBone = <Schema extends z.ZodMiniType>(
    field: string,
    schema: Schema,
  ): Map<string, z.output<Schema>> =>
    new Map(
      Object.entries(readPath(json, field) ?? {}).map(([name, value]) => [
        name,
        parseWith(schema, value, `the bone "${name}"`),
      ]),
    );
  return {
    ...DEFAULT_RIG,
    ...parsed,
    bones: byBone('bones', boneSchema),
    pose: byBone('pose', offsetSchema),
    constraints: named(parsed.constraints ?? []),
  };
}

/** One without a name gets that of its kind, numbered. */
function named(constraints: readonly Constraint[]): Constraint[] {
  const given = constraints.flatMap(({ name }) => name || []);
  const labels = constraints.flatMap((constraint) => (constraint.name ? [] : kindOf(constraint).label));
  const made = uniqueNames([...given, ...labels])
    .slice(given.length)
    .reverse();
  return constraints.map((constraint) => ({ ...constraint, name: constraint.name || made.pop()! }));
}

function checkOwnClips({ clips, rig }: Document): void {
  const inFile = new Set(clips.map(({ name }) => name));
  const taken = new Set(inFile);
  for (const { name, base } of rig.clips) {
    if (taken.has(name)) throw new InputError(`the rig adds the clip "${name}", but that name is taken.`);
    taken.add(name);
    if (base !== null && !inFile.has(base))
      throw new InputError(`the rig's clip "${name}" is based on "${base}", which this model does not have.`);
  }
}

function checkNames(doc: Document): void {
  const { bones, pose, keys, limbs, humanoid } = doc.rig;
  const skeleton = skeletonOf(doc);
  const taken = skeleton.names.find((name, node) => findNode(skeleton, name) !== node);
  if (taken !== undefined) throw new InputError(`the rig adds "${taken}", but that name is taken.`);

  const keyed = keys.filter(({ owner }) => owner === 'bone').map(({ name }) => name);
  const unknown = [...bones.keys(), ...pose.keys(), ...keyed, ...limbs.flatMap(({ names }) => names)].find(
    (name) => findNode(skeleton, name) === undefined,
  );
  const bone =
    unknown ?? Object.values(humanoid ?? {}).find((name) => findNode(doc.model.skeleton, name) === undefined);
  if (bone !== undefined)
    throw new InputError(`the rig names the bone "${bone}", which this model does not have.`);

  const stray = [...keys, ...limbs].find(
    ({ clip }) => clip !== null && !clipsOf(doc).some(({ name }) => name === clip),
  );
  if (stray) throw new InputError(`the rig names the clip "${stray.clip}", which this model does not have.`);
}

function checkTracks({ keys, constraints }: Rig): void {
  const byName = new Map(constraints.map((constraint) => [constraint.name, constraint]));
  const targets = new Set<string>();
  for (const track of keys) {
    const target = trackId(track);
    if (targets.has(target))
      throw new InputError(`the rig has two tracks for ${fieldOf(track)} on one clip.`);
    targets.add(target);
    checkTrack(track, byName.get(track.name));
  }
}

const fieldOf = ({ field, name }: KeyTrack): string => `"${field}" of "${name}"`;

/** Each key must hold a value that its field could. `constraint` is the one of the track's name, if any. */
function checkTrack(track: KeyTrack, constraint: Constraint | undefined): void {
  const { owner, field, keys } = track;
  const what = fieldOf(track);
  if (
    owner === 'constraint' &&
    !(constraint && isKeyable(constraint, field) && readPath(constraint, field) !== undefined)
  )
    throw new InputError(
      `the rig has keys for ${what}, but ${constraint ? 'that field takes none' : 'no such constraint'}.`,
    );
  if (track.constant && keys.length > 1)
    throw new InputError(`the rig has a constant track for ${what} with more than one key.`);
  for (const { value, slopes } of keys) {
    if (slopes && slopes.length !== 2 * [value].flat().length)
      throw new InputError(`a key for ${what} needs two slopes for each number of its value.`);
    if (owner === 'bone') parseWith(offsetSchema, { [field]: value }, `a key for ${what}`);
    else parseWith(kindOf(constraint!).schema, withPath(constraint, field, value), `a key for ${what}`);
  }
}
