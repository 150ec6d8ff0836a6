// An earlier version's weights and bone settings, in the present pose and with the present constraints and visibility.
import { checkConstraints } from '../constraints/dependencies.ts';
import { isCorrective, kindOf } from '../constraints/kinds.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { freeName } from '../model/names.ts';
import type { AddedNode, Constraint, Rig } from '../model/rig.ts';
import type { Version } from '../model/version.ts';
import { same } from './settings.ts';

type Nodes = readonly AddedNode[];

interface Helpers {
  /** The present ones in their order, so that no bone is renumbered, and then those that were deleted. */
  readonly all: Nodes;
  /** The present name of each of the version's helpers that has a place in `all`. */
  readonly names: ReadonlyMap<string, string>;
}

/** The same object for as long as only the maps of `doc` change, so painting uploads nothing for it. */
export function withVersion(doc: Document, version: Version): Document {
  const cache = cacheFor(version, doc.rig, doc.model, doc.clips);
  return (cache.doc ??= { ...doc, maps: version.maps, rig: rigWith(doc, version.rig) });
}

const cacheFor = derived(
  (_version: Version, _rig: Rig, _model: Model, _clips: Document['clips']): { doc?: Document } => ({}),
);

function rigWith(doc: Document, old: Rig): Rig {
  const { model, rig } = doc;
  const helpers = helpersWith(old, model, rig.helpers, rig.controls);
  const { falloff, negatives, fasterBones } = old;
  const bones = bonesWith(old, model, helpers);
  const earlier = { ...rig, falloff, negatives, fasterBones, helpers: helpers.all, bones };
  return old.constraints
    .filter(isCorrective)
    .map((one) => kindOf(one).mapNames(one, (name) => helpers.names.get(name) ?? name))
    .reduce((next, corrective) => withCorrective({ ...doc, rig: next }, corrective), earlier);
}

/** Corrective joints that have been deleted since need their constraint too. Any that are still driven refuse it. */
function withCorrective(doc: Document, corrective: Constraint): Rig {
  const { constraints } = doc.rig;
  if (constraints.some((one) => same(one, corrective))) return doc.rig;
  const name = freeName(corrective.name, (wanted) => constraints.some((one) => one.name === wanted));
  const rig = { ...doc.rig, constraints: [...constraints, { ...corrective, name }] };
  try {
    return checkConstraints({ ...doc, rig }).rig;
  } catch (error) {
    if (error instanceof InputError) return doc.rig;
    throw error;
  }
}

const helpersWith = derived((old: Rig, model: Model, present: Nodes, controls: Nodes): Helpers => {
  const names = new Map<string, string>();
  const parentOf = ({ parent }: AddedNode): string | null => parent && (names.get(parent) ?? parent);
  const added = new Set(present.filter(({ name }) => !old.helpers.some((helper) => helper.name === name)));
  const usable = new Set([null, ...model.skeleton.names, ...present.map(({ name }) => name)]);
  const all = [...present];
  for (const helper of old.helpers) {
    const { name, head } = helper;
    const parent = parentOf(helper);
    const index = present.findIndex((one) => one.name === name);
    // A new helper that stands exactly where a missing one stood is that one, renamed.
    const renamed = [...added].find((one) => one.parent === parent && same(one.head, head));
    if (index >= 0) {
      all[index] = { ...all[index], head };
      names.set(name, name);
    } else if (renamed) {
      added.delete(renamed);
      names.set(name, renamed.name);
    } else if (usable.has(parent) && !usable.has(name) && !controls.some((one) => one.name === name)) {
      all.push({ name, parent, head });
      usable.add(name);
      names.set(name, name);
    }
  }
  return { all: same(all, present) ? present : all, names };
});

/** A helper that was added since stays in the skeleton, where constraints may need it, but weighs nothing. */
const bonesWith = derived((old: Rig, model: Model, { all, names }: Helpers): Rig['bones'] => {
  const inFile = new Set(model.skeleton.names);
  const bones = new Map([...old.bones].filter(([name]) => inFile.has(name)));
  for (const { name } of all) bones.set(name, { active: false });
  for (const [oldName, name] of names) {
    const settings = old.bones.get(oldName);
    if (settings) bones.set(name, settings);
    else bones.delete(name);
  }
  return bones;
});
