// Setting and removing keys from the panels.
import type { Edit } from '../edits/edit.ts';
import { keyHandle } from '../edits/handles.ts';
import { deleteKeys, fieldValue, setKeys, trackAt, type KeyColumn } from '../edits/keys.ts';
import { clipName, takesRig } from '../evaluate/evaluate.ts';
import {
  sameOwner,
  sameTarget,
  sameTime,
  type KeyTrack,
  type Owner,
  type Target,
  type Value,
} from '../model/keys.ts';
import type { KeyButton } from './field.ts';
import type { Workspace } from './workspace.ts';

/** The diamond beside a field. `value` is what the field shows. */
export function keyButton({ editor, edit }: Workspace, target: Target, value: Value): KeyButton | undefined {
  const { playhead } = editor;
  if (!takesRig(playhead.source.value)) return undefined;
  const track = trackAt(editor.doc.value, playhead.moment, target);
  const { time } = playhead.moment;
  const keyed = track?.keys.some((key) => sameTime(key.time, time));
  const includes = (other: KeyTrack): boolean => other.clip === track?.clip && sameTarget(other, target);
  return {
    state: keyed ? 'keyed' : track ? 'animated' : 'none',
    toggle: () =>
      keyed
        ? edit('Delete key', deleteKeys({ time, includes }))
        : edit('Set key', setKeys(target, { [target.field]: value }, playhead.settle())),
  };
}

/** Keys the handle that has the gizmo, or else the selected constraint's blend. */
export function keySelection({ editor, tools, edit, messages }: Workspace): void {
  const moment = editor.playhead.settle();
  const owner = editor.selection.owner.value;
  const handle = tools.pose.active;
  const blend = (constraint: Owner): Edit =>
    setKeys(
      constraint,
      { blend: fieldValue(editor.doc.value, moment, { ...constraint, field: 'blend' }) },
      moment,
    );
  if (handle) edit('Set key', keyHandle(handle, moment));
  else if (owner?.owner === 'constraint') edit('Set key', blend(owner));
  else messages.tell('Select a bone or a handle in Pose mode, and then set a key.');
}

/** The tracks that the timeline shows and edits: the selection's on this clip, or with nothing selected, all of them. */
export function shownTracks({ editor }: Workspace): KeyColumn['includes'] {
  const clip = clipName(editor.doc.value, editor.playhead.source.value);
  const owner = editor.selection.owner.value;
  const keyable = takesRig(editor.playhead.source.value);
  return (track) => keyable && track.clip === clip && (!owner || sameOwner(track, owner));
}

/** Ascending. */
export function keyTimes(workspace: Workspace): number[] {
  const times = workspace.editor.doc.value.rig.keys
    .filter(shownTracks(workspace))
    .flatMap(({ keys }) => keys.map(({ time }) => time))
    .sort((a, b) => a - b);
  return times.filter((time, i) => i === 0 || !sameTime(time, times[i - 1]));
}

export const columnAtPlayhead = (workspace: Workspace): KeyColumn => ({
  time: workspace.editor.playhead.time.value,
  includes: shownTracks(workspace),
});
