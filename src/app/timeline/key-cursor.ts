// Going from key to key, and selecting keys, without the pointer. The cursor is the playhead, in the current row.
import { sameTime, type KeyTrack } from '../../model/keys.ts';
import type { KeyContext } from './key-actions.ts';
import { isWithin, nearestKey, picksAt, picksOf, picksWithin, spanOfPicks, toggled } from './key-picks.ts';

/** The current row's tracks, or the ruler's while the rows are folded away. */
const cursorTracks = ({ sheet }: KeyContext): readonly KeyTrack[] =>
  sheet.showsRows.value ? (sheet.rows.value[sheet.row.value]?.tracks ?? []) : sheet.rulerTracks.value;

function timeOfKeyBeyond(tracks: readonly KeyTrack[], time: number, direction: 1 | -1): number | undefined {
  const isBeyond = (other: number): boolean =>
    !sameTime(other, time) && Math.sign(other - time) === direction;
  return nearestKey(tracks, time, (key) => isBeyond(key.time))?.time;
}

/** Among the ruler's keys. */
export function stepKey({ editor: { playhead }, sheet }: KeyContext, direction: 1 | -1): void {
  const { time } = playhead.settle();
  playhead.seek(timeOfKeyBeyond(sheet.rulerTracks.value, time, direction) ?? time);
}

/** It also reaches keys outside the clip, where the playhead cannot follow. */
export function selectNextKey(context: KeyContext, direction: 1 | -1): void {
  const { editor, sheet } = context;
  const { time } = editor.playhead.settle();
  const selected = spanOfPicks(sheet.selected.value)?.start ?? time;
  const from = isWithin(editor.playhead.span, selected) ? time : selected;
  const found = timeOfKeyBeyond(cursorTracks(context), from, direction);
  if (found === undefined) return;
  editor.playhead.seek(found);
  sheet.select(picksAt(cursorTracks(context), found));
}

export function toggleKeyAtCursor(context: KeyContext): void {
  const { editor, sheet } = context;
  sheet.select(toggled(sheet.selected.value, picksAt(cursorTracks(context), editor.playhead.settle().time)));
}

export function stepRow({ sheet }: KeyContext, direction: 1 | -1): void {
  sheet.anchor = undefined;
  sheet.goToRow(sheet.row.value + direction);
}

/** Moves the cursor by a frame or a row, and selects the box between there and where it started. */
export function growBox(context: KeyContext, along: 'frames' | 'rows', direction: 1 | -1): void {
  const { editor, sheet } = context;
  const { playhead } = editor;
  const anchor = sheet.anchor ?? { row: sheet.row.value, time: playhead.settle().time };
  if (along === 'frames') playhead.step(direction);
  else sheet.goToRow(sheet.row.value + direction);

  const time = playhead.time.value;
  const tracks = sheet.showsRows.value
    ? sheet.tracksOfRows(anchor.row, sheet.row.value)
    : cursorTracks(context);
  sheet.select(picksWithin(tracks, { start: Math.min(anchor.time, time), end: Math.max(anchor.time, time) }));
  sheet.anchor = anchor;
}

export const selectAllKeys = ({ sheet }: KeyContext): void =>
  sheet.select(picksOf(sheet.visibleTracks.value));

export function toggleFoldAtCursor({ sheet }: KeyContext): void {
  const row = sheet.rows.value.at(sheet.row.value);
  if (row) sheet.toggleFold(row.owner);
}
