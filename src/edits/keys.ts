// Setting fields that may have keys.
import { sampleKeys } from '../animation/keys.ts';
import { clipName, takesRig, type Moment } from '../evaluate/evaluate.ts';
import type { Document } from '../model/document.ts';
import { readPath, withPath } from '../model/field-path.ts';
import { InputError } from '../model/input-error.ts';
import { findTrack, sameTime } from '../model/keys.ts';
import type { Key, KeyTrack, Owner, Target, Value } from '../model/keys.ts';
import { NO_OFFSET } from '../model/rig.ts';
import type { Edit } from './edit.ts';
import { same, setRig } from './settings.ts';

export const trackAt = (doc: Document, { source }: Moment, target: Target): KeyTrack | undefined =>
  findTrack(doc.rig.keys, clipName(doc, source), target);

/** A field's value at the moment: from its keys, if it has any on the moment's clip. */
export function fieldValue(doc: Document, moment: Moment, target: Target): Value {
  const track = trackAt(doc, moment, target);
  if (track) return sampleKeys(track.keys, moment.time);
  const { owner, name, field } = target;
  const holder =
    owner === 'bone'
      ? { ...NO_OFFSET, ...doc.rig.pose.get(name) }
      : doc.rig.constraints.find((constraint) => constraint.name === name);
  return readPath(holder, field) as Value;
}

/** Sets values by field. A field with keys on the moment's clip gets a key. Any other is set for all clips. */
export const setFields =
  (owner: Owner, values: Readonly<Record<string, unknown>>, moment: Moment): Edit =>
  (start) =>
    Object.entries(values).reduce((doc, [field, value]) => {
      const target = { ...owner, field };
      if (trackAt(doc, moment, target)) return setKeys(owner, { [field]: value as Value }, moment)(doc);
      return same(fieldValue(doc, moment, target), value) ? doc : withField(doc, target, value);
    }, start);

function withField(doc: Document, { owner, name, field }: Target, value: unknown): Document {
  if (owner === 'constraint') {
    const constraints = doc.rig.constraints.map((one) =>
      one.name === name ? withPath(one, field, value) : one,
    );
    return { ...doc, rig: { ...doc.rig, constraints } };
  }
  const parts = Object.entries({ ...doc.rig.pose.get(name), [field]: value }).filter(
    ([part, numbers]) => !same(numbers, readPath(NO_OFFSET, part)),
  );
  const pose = new Map(doc.rig.pose).set(name, Object.fromEntries(parts));
  if (parts.length === 0) pose.delete(name);
  return { ...doc, rig: { ...doc.rig, pose } };
}

export const withKey = (keys: readonly Key[], key: Key): Key[] =>
  [...keys.filter(({ time }) => !sameTime(time, key.time)), key].sort((a, b) => a.time - b.time);

/** Keys values by field. A new key takes the interpolation of the key before it. */
export const setKeys =
  ({ owner, name }: Owner, values: Readonly<Record<string, Value>>, moment: Moment): Edit =>
  (start) => {
    if (!takesRig(moment.source))
      throw new InputError(
        'The bind pose, the test poses and the sweep take no keys. Choose a clip, or the default pose.',
      );
    return Object.entries(values).reduce((doc, [field, value]) => {
      const old = trackAt(doc, moment, { owner, name, field });
      const before = old?.keys.findLast(({ time }) => time < moment.time || sameTime(time, moment.time));
      const key = { time: moment.time, value: structuredClone(value), ease: before?.ease ?? 'smooth' };
      const track = {
        clip: clipName(doc, moment.source),
        owner,
        name,
        field,
        keys: withKey(old?.keys ?? [], key),
      };
      const { keys } = doc.rig;
      return setRig({ keys: old ? keys.with(keys.indexOf(old), track) : [...keys, track] })(doc);
    }, start);
  };
