import { lastAtMost } from '../math/scalar.ts';
import { derived } from '../model/derived.ts';
import { LOCAL_OFFSETS, LOCAL_SIZE, type Pose } from '../model/skeleton/pose.ts';
import type { Clip, Track } from '../model/scene.ts';

/** Above this cosine, which is 16° between keys, three terms of a series give slerp's shares to 1e-9. */
const CLOSE = 0.99;

/** Where a time falls among a track's keys. Outside them, `t` is 0 and `key` is the nearest. */
const place = { key: 0, t: 0.5, span: 0.5 };

/** A track with its string options resolved in advance, since comparing strings would be half of the sampling time. */
interface Channel {
  readonly times: Float32Array;
  readonly values: Float32Array;
  readonly isRotation: boolean;
  readonly isMorph: boolean;
  readonly isCubic: boolean;
  readonly isStep: boolean;
  /** Where its numbers go in the pose, and how many there are. */
  readonly at: number;
  readonly size: number;
}

const VALUE_SIZES = { translation: 3, rotation: 4, scale: 3 };

/** The numbers in one value of a track, whose node has `morphCount` morph targets. */
export function valueSize({ path, morph }: Pick<Track, 'path' | 'morph'>, morphCount: number): number {
  if (path !== 'weights') return VALUE_SIZES[path];
  return morph === undefined ? morphCount : Number(morph < morphCount);
}

const channelsOf = derived(({ tracks }: Clip, morphStarts: Int32Array): Channel[] =>
  tracks.map(({ node, path, morph, times, values, interpolation }) => ({
    times,
    values,
    isRotation: path === 'rotation',
    isMorph: path === 'weights',
    isCubic: interpolation === 'cubic',
    isStep: interpolation === 'step',
    at: path === 'weights' ? morphStarts[node] + (morph ?? 0) : node * LOCAL_SIZE + LOCAL_OFFSETS[path],
    size: valueSize({ path, morph }, morphStarts[node + 1] - morphStarts[node]),
  })),
);

/** Overwrites what `clip` animates. Outside its keys a track holds the nearest one. */
export function sampleClip(clip: Clip, time: number, morphStarts: Int32Array, pose: Pose): void {
  const channels = channelsOf(clip, morphStarts);
  for (let i = 0; i < channels.length; i++) {
    const channel = channels[i];
    const { times, values, at, size } = channel;
    // Tracks that follow each other mostly share their times.
    if (i === 0 || times !== channels[i - 1].times) {
      const key = lastAtMost(times, time);
      place.key = Math.max(key, 0);
      place.span = key < 0 || key === times.length - 1 ? 0 : times[key + 1] - times[key];
      place.t = place.span > 0 ? (time - times[key]) / place.span : 0;
    }
    const out = channel.isMorph ? pose.morphWeights : pose.locals;
    if (channel.isCubic) sampleCubic(values, size, out, at);
    else if (channel.isStep || place.t === 0)
      for (let k = 0; k < size; k++) out[at + k] = values[place.key * size + k];
    else if (channel.isRotation) slerp(values, out, at);
    else sampleLinear(values, size, out, at);
    if (channel.isRotation) normalize(out, at);
  }
}

function sampleLinear(values: Float32Array, size: number, out: Float64Array, at: number): void {
  const { key, t } = place;
  for (let i = 0, from = key * size; i < size; i++, from++)
    out[at + i] = (1 - t) * values[from] + t * values[from + size];
}

/** Each key holds an arriving tangent, a value and a leaving tangent. */
function sampleCubic(values: Float32Array, size: number, out: Float64Array, at: number): void {
  const { key, t, span } = place;
  const from = (3 * key + 1) * size;
  const to = t === 0 ? from : from + 3 * size;
  const arrive = t * t * (3 - 2 * t);
  const outTangent = span * t * (1 - t) * (1 - t);
  const inTangent = span * t * t * (t - 1);
  for (let i = 0; i < size; i++) {
    const ends = (1 - arrive) * values[from + i] + arrive * values[to + i];
    out[at + i] = ends + outTangent * values[from + size + i] + inTangent * values[to - size + i];
  }
}

function normalize(out: Float64Array, at: number): void {
  const length = Math.sqrt(out[at] ** 2 + out[at + 1] ** 2 + out[at + 2] ** 2 + out[at + 3] ** 2);
  const scale = length > 0 ? 1 / length : 0;
  out[at] *= scale;
  out[at + 1] *= scale;
  out[at + 2] *= scale;
  out[at + 3] = length > 0 ? out[at + 3] * scale : 1;
}

/** The short way round, at any length. */
function slerp(values: Float32Array, out: Float64Array, at: number): void {
  const from = 4 * place.key;
  const x = values[from];
  const y = values[from + 1];
  const z = values[from + 2];
  const w = values[from + 3];
  const dot = x * values[from + 4] + y * values[from + 5] + z * values[from + 6] + w * values[from + 7];
  const cosine = Math.abs(dot);
  const leave = shareOf(1 - place.t, cosine);
  const arrive = dot < 0 ? -shareOf(place.t, cosine) : shareOf(place.t, cosine);
  out[at] = leave * x + arrive * values[from + 4];
  out[at + 1] = leave * y + arrive * values[from + 5];
  out[at + 2] = leave * z + arrive * values[from + 6];
  out[at + 3] = leave * w + arrive * values[from + 7];
}

/** sin(tθ) / sin θ, from cos θ. */
function shareOf(t: number, cosine: number): number {
  if (cosine < CLOSE) return Math.sin(t * Math.acos(cosine)) / Math.sqrt(1 - cosine * cosine);
  const gap = Math.min(cosine - 1, 0);
  const square = t * t;
  const third = 1 + gap * (square - 9) * (1 / 21);
  return t * (1 + gap * (square - 1) * (1 / 3) * (1 + gap * (square - 4) * 0.1 * third));
}
