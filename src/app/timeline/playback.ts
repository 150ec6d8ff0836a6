// The timeline's settings: the loop range, the speed, the frame rate and the length.
import type { Editor } from '../../editor/editor.ts';
import type { Playhead } from '../../editor/playhead.ts';
import { setRig } from '../../edits/settings.ts';
import { ownClipAt } from '../../model/clips.ts';
import { frameText } from '../../model/frames.ts';
import { InputError } from '../../model/input-error.ts';
import { sameTime } from '../../model/keys.ts';
import { MAX_DURATION } from '../../model/rig.ts';
import type { KeyContext } from './key-actions.ts';
import { spanOfPicks } from './key-picks.ts';

export const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2, 4];
export const FRAME_RATES = [12, 15, 24, 25, 30, 48, 50, 60, 120];

/** It pauses on a frame, where a key can be set. */
export function togglePlay(playhead: Playhead): void {
  if (playhead.playing.value) playhead.settle();
  else playhead.play(true);
}

function needLoopable(playhead: Playhead): void {
  if (!playhead.canLoop)
    throw new InputError('A loop range needs a clip, the default pose or the test poses.');
}

/** A new range is that of the selected keys, or else the whole span. */
export function toggleLoop({ editor: { playhead }, sheet }: KeyContext): void {
  needLoopable(playhead);
  if (playhead.loop) return playhead.setLoop(undefined);
  playhead.setLoop(spanOfPicks(sheet.selected.value));
  if (!playhead.loop) playhead.setLoop(playhead.span);
}

/** Sets one end, on the nearest frame. If that passes the other end, the other goes to the end of the span. */
export function setLoopEnd(playhead: Playhead, which: 'start' | 'end', time: number): void {
  needLoopable(playhead);
  const at = playhead.frameNear(time);
  const range = [playhead.loop ?? playhead.span, playhead.span]
    .map(({ start, end }) => ({ start, end, [which]: at }))
    .find(({ start, end }) => end > start && !sameTime(start, end));
  if (!range) {
    const frame = frameText(at, playhead.rate.value);
    throw new InputError(`A loop cannot ${which} at frame ${frame}: it would have no length.`);
  }
  playhead.setLoop(range);
}

export function setFrameRate({ editor, edit }: KeyContext, frameRate: number): void {
  if (frameRate !== editor.playhead.rate.value) edit('Frame rate', setRig({ frameRate }));
}

/** A file's clip is as long as the file says. */
export const canSetEnd = ({ doc, playhead }: Editor): boolean =>
  playhead.source.value === 'default' || ownClipAt(doc.value, playhead.source.value) !== undefined;

/** Of the default pose, or of one of the artist's own clips. Unlike trimming, it keeps the keys that lie past it. */
export function setEnd({ editor: { doc, playhead }, edit }: KeyContext, end: number): void {
  const length = end - playhead.span.start;
  if (Number((length * playhead.rate.value).toFixed(6)) < 1 || length > MAX_DURATION)
    throw new InputError(`The length must be from one frame to ${MAX_DURATION} seconds.`);
  const own = ownClipAt(doc.value, playhead.source.value);
  const clips = doc.value.rig.clips.map((clip) => (clip === own ? { ...clip, end } : clip));
  edit('Length', setRig(own ? { clips } : { duration: end }));
  playhead.seek(playhead.time.value);
}
