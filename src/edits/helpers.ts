import { vec3d } from 'wgpu-matrix';
import { boxDiagonal } from '../math/geometry.ts';
import { toTriple, type Triple } from '../math/types.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { freeName } from '../model/names.ts';
import { boneSettings, type Helper } from '../model/rig.ts';
import { findNode, skeletonOf } from '../model/skeleton.ts';
import type { Edit } from './edit.ts';
import { setBone, setRig } from './settings.ts';

/** A new helper's reach, as a fraction of the model's size. Without one it would take over the whole mesh. */
const HELPER_RANGE = 0.05;

export const freeNodeName = (doc: Document, wanted: string): string =>
  freeName(wanted, (name) => findNode(skeletonOf(doc), name) !== undefined);

/** A range of a few digits, for a bone that has none yet. */
export function startingRange({ model }: Document): [number, number] {
  const max = Number((HELPER_RANGE * boxDiagonal(model.bounds)).toPrecision(2));
  return [max, max];
}

export const addHelper =
  (helper: Helper): Edit =>
  (doc) => {
    if (freeNodeName(doc, helper.name) !== helper.name)
      throw new InputError(`There is already a bone named "${helper.name}".`);
    return setBone(helper.name, { range: startingRange(doc) })(
      setRig({ helpers: [...doc.rig.helpers, helper] })(doc),
    );
  };

/** The tail moves along. */
export const placeHelper =
  (name: string, head: Triple): Edit =>
  (doc) => {
    const shift = vec3d.subtract(head, doc.rig.helpers.find((helper) => helper.name === name)!.head);
    const { tail } = boneSettings(doc.rig, name);
    const helpers = doc.rig.helpers.map((helper) => (helper.name === name ? { ...helper, head } : helper));
    return setRig({ helpers })(setBone(name, { tail: tail && toTriple(vec3d.add(tail, shift)) })(doc));
  };

/** `parent` must come before the helper: a node of the file, or an earlier helper. */
export const reparentHelper =
  (name: string, parent: string | null): Edit =>
  (doc) =>
    setRig({
      helpers: doc.rig.helpers.map((helper) => (helper.name === name ? { ...helper, parent } : helper)),
    })(doc);

/** Helpers that hung from it pass to its parent. */
export const deleteHelper =
  (name: string): Edit =>
  (doc) => {
    const { parent } = doc.rig.helpers.find((helper) => helper.name === name)!;
    const helpers = doc.rig.helpers
      .filter((helper) => helper.name !== name)
      .map((helper) => (helper.parent === name ? { ...helper, parent } : helper));
    const bones = new Map(doc.rig.bones);
    bones.delete(name);
    return { ...doc, rig: { ...doc.rig, helpers, bones } };
  };
