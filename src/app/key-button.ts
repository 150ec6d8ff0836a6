import { deleteKeys } from '../edits/key-edits.ts';
import { setKeys, trackAt } from '../edits/keys.ts';
import { takesRig } from '../evaluate/evaluate.ts';
import { sameTarget, sameTime, type KeyTrack, type Target, type Value } from '../model/keys.ts';
import type { ToolContext } from '../tools/context.ts';
import type { KeyButton } from './field.ts';

/** The diamond beside a field. `value` is what the field shows. */
export function keyButton(
  { editor, edit }: ToolContext,
  target: Target,
  value: Value,
): KeyButton | undefined {
  const { playhead } = editor;
  if (!takesRig(playhead.source.value)) return undefined;
  const track = trackAt(editor.doc.value, playhead.moment, target);
  const { time } = playhead.moment;
  const keyed = track?.keys.some((key) => sameTime(key.time, time));
  const includes = (other: KeyTrack): boolean => other.clip === track?.clip && sameTarget(other, target);
  const betweenKeys = track ? 'animated' : 'none';
  return {
    state: keyed ? 'keyed' : betweenKeys,
    toggle: () =>
      keyed
        ? edit('Delete key', deleteKeys({ time, includes }))
        : edit('Set key', setKeys(target, { [target.field]: value }, playhead.settle())),
  };
}
