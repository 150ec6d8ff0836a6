import type { Document } from '../model/document.ts';
import { clipName, spanOf } from './evaluate.ts';

/** Samples nearer than this, in seconds, are merged. A step gets an extra sample twice this long before it. */
const INSTANT = 2.5e-4;

/** Every key's own time, so that no corner is cut, and an even grid between them. */
export function sampleTimes(doc: Document, source: number | 'default', framesPerSecond: number): number[] {
  const { start, end } = spanOf(doc, source);
  const tracks = doc.rig.keys.filter(({ clip }) => clip === clipName(doc, source));
  if (source === 'default' && tracks.length === 0) return [start];
  const withStep = (time: number, steps: boolean): number[] => (steps ? [time - 2 * INSTANT, time] : [time]);
  const own = tracks.flatMap(({ keys }) =>
    keys.flatMap(({ time, value }, i) =>
      withStep(time, keys[i - 1]?.ease === 'step' || !(typeof value === 'number' || Array.isArray(value))),
    ),
  );
  const clipTracks = source === 'default' ? [] : doc.clips[source].tracks;
  const ofClip = clipTracks.flatMap(({ times, interpolation }) =>
    Array.from(times).flatMap((time) => withStep(time, interpolation === 'step')),
  );
  const grid = Array.from(
    { length: Math.ceil((end - start) * framesPerSecond) },
    (_, i) => start + i / framesPerSecond,
  );
  const sorted = [...new Set([...grid, ...own, ...ofClip, end])]
    .filter((time) => time >= start && time <= end)
    .sort((a, b) => a - b);
  // Of two that nearly coincide the later is kept, since a step has been taken by then.
  return sorted.filter((time, i) => i === 0 || !(sorted[i + 1] - time < INSTANT));
}
