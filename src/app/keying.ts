// Setting and removing keys from the panels.
import type { Edit } from '../edits/edit.ts';
import { keyHandle } from '../edits/handles.ts';
import { fieldValue, setKeys, type KeyColumn } from '../edits/keys.ts';
import { clipName, takesRig } from '../evaluate/evaluate.ts';
import { sameOwner, sameTime, type Owner } from '../model/keys.ts';
import type { Workspace } from './workspace.ts';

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
