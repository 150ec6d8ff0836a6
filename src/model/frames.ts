// Keys are held in seconds. Frames are only how the timeline counts them, so a change of rate moves nothing.
import type { Rig } from './rig.ts';

/** In frames a second. */
export const FRAME_RATE = { min: 1, usual: 30, max: 240 };

export const frameRateOf = (rig: Pick<Rig, 'frameRate'>): number => rig.frameRate ?? FRAME_RATE.usual;

/** The time of the frame nearest to `time`. */
export const nearestFrame = (time: number, rate: number): number => Math.round(time * rate) / rate || 0;

/** The frame's number as it is shown. A time between two frames gets decimals. */
export const frameText = (time: number, rate: number): string => String(Number((time * rate).toFixed(2)));

/** In seconds. A sum that misses a frame by less than this does so by rounding. */
const ROUNDING = 1e-7;

/** `time + by`. However often a key is moved by whole frames, it stays exactly on one. */
export function shiftedTime(time: number, by: number, rate: number): number {
  if (by === 0) return time;
  const frame = nearestFrame(time + by, rate);
  return Math.abs(frame - (time + by)) < ROUNDING ? frame : time + by;
}
