import { quatd } from 'wgpu-matrix';
import { lastAtMost } from '../math/scalar.ts';
import { LOCAL_OFFSETS, LOCAL_SIZE, type Pose } from '../model/pose.ts';
import type { Clip, Track } from '../model/scene.ts';

/** Above this cosine, slerp divides by almost nothing, and a straight line is the same to 1e-10. */
const NEARLY_PARALLEL = 1 - 1e-7;

/** Overwrites what `clip` animates. Outside its keys a track holds the nearest one. */
export function sampleClip(clip: Clip, time: number, morphStarts: Int32Array, pose: Pose): void {
  for (let i = 0; i < clip.tracks.length; i++) {
    const track = clip.tracks[i];
    const { node, path } = track;
    if (path === 'weights') {
      sampleTrack(
        track,
        time,
        morphStarts[node + 1] - morphStarts[node],
        pose.morphWeights,
        morphStarts[node],
      );
    } else if (path === 'rotation') {
      sampleTrack(track, time, 4, pose.rotations[node], 0);
      quatd.normalize(pose.rotations[node], pose.rotations[node]);
    } else {
      const offset = path === 'scale' ? LOCAL_OFFSETS.scale : LOCAL_OFFSETS.translation;
      sampleTrack(track, time, 3, pose.locals, node * LOCAL_SIZE + offset);
    }
  }
}

/** Writes the track's `size` numbers to `out`, from `at`. */
function sampleTrack(track: Track, time: number, size: number, out: Float64Array, at: number): void {
  const { times, values, interpolation } = track;
  const key = lastAtMost(times, time);
  const stride = interpolation === 'cubic' ? 3 * size : size;
  const from = Math.max(key, 0) * stride + (interpolation === 'cubic' ? size : 0);
  const to = from + stride;
  if (key < 0 || key === times.length - 1 || interpolation === 'step') {
    for (let i = 0; i < size; i++) out[at + i] = values[from + i];
    return;
  }

  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (interpolation === 'cubic') {
    const arrive = t * t * (3 - 2 * t);
    const outTangent = span * t * (1 - t) * (1 - t);
    const inTangent = span * t * t * (t - 1);
    for (let i = 0; i < size; i++) {
      const ends = (1 - arrive) * values[from + i] + arrive * values[to + i];
      out[at + i] = ends + outTangent * values[from + size + i] + inTangent * values[to - size + i];
    }
    return;
  }

  let leave = 1 - t;
  let arrive = t;
  if (track.path === 'rotation') {
    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += values[from + i] * values[to + i];
    if (Math.abs(cosine) < NEARLY_PARALLEL) {
      const angle = Math.acos(Math.abs(cosine));
      const sine = Math.sqrt(1 - cosine * cosine);
      leave = Math.sin(leave * angle) / sine;
      arrive = Math.sin(arrive * angle) / sine;
    }
    if (cosine < 0) arrive = -arrive;
  }
  for (let i = 0; i < size; i++) out[at + i] = leave * values[from + i] + arrive * values[to + i];
}
