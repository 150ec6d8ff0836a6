import { sumOf } from '../math/sum.ts';
import { clipsOf } from '../model/clips.ts';
import { derived } from '../model/derived.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Clip } from '../model/scene.ts';
import { counted } from '../model/words.ts';
import { clipName, spanOf } from './evaluate.ts';

/** Samples nearer than this, in seconds, are merged. A step gets an extra sample twice this long before it. */
const INSTANT = 2.5e-4;
/** Of all clips together. Two keys are enough to declare any length, and sampling costs by the second. */
const MOST_HOURS = 2;
const HOUR = 3600;
/** Of one clip. */
const MOST_KEY_TIMES = 2_000_000;

const lengthOf = ({ start, end }: Clip): number => end - start;
const totalLength = derived((clips: readonly Clip[]) => sumOf(clips, lengthOf));
const inSeconds = (length: number): string => counted(Math.ceil(length), 'second');

function checkLength(clips: readonly Clip[]): void {
  if (totalLength(clips) <= MOST_HOURS * HOUR) return;
  const longest = clips.reduce((best, clip) => (lengthOf(clip) > lengthOf(best) ? clip : best));
  throw new InputError(
    `The clips last ${inSeconds(totalLength(clips))} in all, and the limit for baking or searching them is ${MOST_HOURS} hours. ` +
      `The longest, "${longest.name}", lasts ${inSeconds(lengthOf(longest))}. Look for a stray key, or export fewer clips.`,
  );
}

const withStep = (time: number, steps: boolean): number[] => (steps ? [time - 2 * INSTANT, time] : [time]);

/** Tracks mostly share their times, and those are gone through once. */
function keyTimes({ name, tracks }: Clip): Set<number> {
  const found = new Set<number>();
  for (const steps of [false, true]) {
    const alike = tracks.filter(({ interpolation }) => (interpolation === 'step') === steps);
    for (const times of new Set(alike.map((track) => track.times))) {
      for (const time of times) {
        for (const sample of withStep(time, steps)) found.add(sample);
        if (found.size > MOST_KEY_TIMES) throw tooManyKeys(name);
      }
    }
  }
  return found;
}

const tooManyKeys = (clip: string): InputError =>
  new InputError(
    `"${clip}" is past the limit of ${counted(MOST_KEY_TIMES, 'key time')} for baking or searching. Export it with fewer keys.`,
  );

/** Every key's own time, so that no corner is cut, and an even grid between them. */
export function sampleTimes(doc: Document, source: number | 'default', framesPerSecond: number): number[] {
  if (source !== 'default') checkLength(clipsOf(doc));
  const { start, end } = spanOf(doc, source);
  const tracks = doc.rig.keys.filter(({ clip, constant }) => clip === clipName(doc, source) && !constant);
  if (source === 'default' && tracks.length === 0) return [start];
  const own = tracks.flatMap(({ keys }) =>
    keys.flatMap(({ time, value }, i) =>
      withStep(time, keys[i - 1]?.ease === 'step' || !(typeof value === 'number' || Array.isArray(value))),
    ),
  );
  const ofClip = source === 'default' ? [] : keyTimes(clipsOf(doc)[source]);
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
