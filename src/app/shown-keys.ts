import type { KeyColumn } from '../edits/key-edits.ts';
import { clipName, takesRig } from '../evaluate/evaluate.ts';
import { sameOwner, sameTime } from '../model/keys.ts';
import type { Workspace } from './workspace.ts';

/** The tracks that the timeline shows and edits: the selection's on this clip, or with nothing selected, all of them. */
export function shownTracks({ editor }: Workspace): KeyColumn['includes'] {
  const clip = clipName(editor.doc.value, editor.playhead.source.value);
  const owner = editor.selection.owner.value;
  const keyable = takesRig(editor.playhead.source.value);
  return (track) => keyable && !track.constant && track.clip === clip && (!owner || sameOwner(track, owner));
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
