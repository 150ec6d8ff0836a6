// Between a rig and its JSON, with every name checked against the model.
import type * as z from 'zod/mini';
import { checkConstraints } from '../constraints/dependencies.ts';
import { isKeyable, kindOf } from '../constraints/kinds.ts';
import type { Document } from '../model/document.ts';
import { readPath, withPath } from '../model/field-path.ts';
import { InputError } from '../model/input-error.ts';
import { findTrack, type KeyTrack } from '../model/keys.ts';
import { freeName } from '../model/names.ts';
import { DEFAULT_RIG, type Constraint, type Rig } from '../model/rig.ts';
import { findNode, skeletonOf } from '../model/skeleton/skeleton.ts';
import { boneSchema, offsetSchema, rigSchema } from './rig-schema.ts';
import { parseWith } from './schema.ts';

export const rigToJson = (rig: Rig): object => ({
  ...rig,
  bones: Object.fromEntries(rig.bones),
  pose: Object.fromEntries(rig.pose),
});

/** `target` is the document that the rig is meant for. */
export function rigFromJson(json: unknown, target: Document): Rig {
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
  const rig: Rig = {
    ...DEFAULT_RIG,
    ...parsed,
    bones: byBone('bones', boneSchema),
    pose: byBone('pose', offsetSchema),
    constraints: named(parsed.constraints ?? []),
  };
  const doc = { ...target, maps: new Map(), rig };
  checkNames(doc);
  checkConstraints(doc);
  for (const track of rig.keys) checkTrack(doc, track);
  return rig;
}

function named(constraints: readonly Constraint[]): Constraint[] {
  const taken = new Set(constraints.map(({ name }) => name));
  return constraints.map((constraint) => {
    const name = constraint.name || freeName(kindOf(constraint).label, (one) => taken.has(one));
    taken.add(name);
    return { ...constraint, name };
  });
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
    ({ clip }) => clip !== null && !doc.clips.some(({ name }) => name === clip),
  );
  if (stray) throw new InputError(`the rig names the clip "${stray.clip}", which this model does not have.`);
}

/** Each key must hold a value that its field could. */
function checkTrack(doc: Document, track: KeyTrack): void {
  const { owner, name, field, keys } = track;
  const what = `"${field}" of "${name}"`;
  if (findTrack(doc.rig.keys, track.clip, track) !== track)
    throw new InputError(`the rig has two tracks for ${what} on one clip.`);
  const constraint = doc.rig.constraints.find((one) => one.name === name);
  if (
    owner === 'constraint' &&
    !(constraint && isKeyable(constraint, field) && readPath(constraint, field) !== undefined)
  )
    throw new InputError(
      `the rig has keys for ${what}, but ${constraint ? 'that field takes none' : 'no such constraint'}.`,
    );
  for (const { value } of keys) {
    if (owner === 'bone') parseWith(offsetSchema, { [field]: value }, `a key for ${what}`);
    else parseWith(kindOf(constraint!).schema, withPath(constraint, field, value), `a key for ${what}`);
  }
}
