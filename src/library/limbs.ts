// Limb compression, with its arguments checked.
import { vec3d } from 'wgpu-matrix';
import * as codec from '../limb-compression/codec.ts';
import * as fit from '../limb-compression/fit.ts';
import type { Quat, Vec3 } from '../math/types.ts';
import { InputError } from '../model/input-error.ts';
import type { CompressedLimb } from '../model/rig.ts';
import {
  checkNumber,
  checkObject,
  checkResult,
  checkTime,
  hasNumbers,
  isList,
  listFrom,
  numbersFrom,
  pointFrom,
  rotationFrom,
} from './arguments.ts';

/** Lossless only for true hinges, so measure the result before relying on it. */
export function compressLimb(motion: fit.LimbMotion): CompressedLimb {
  const { offsets, times, rotations } = checkObject(motion, 'The motion');
  const limb = fit.compressLimb({
    offsets: listFrom(offsets, 'The offsets').map((offset, i) => pointFrom(offset, `Offset ${i}`)),
    times: timesFrom(times),
    rotations: listFrom(rotations, 'The rotations').map((row, frame) =>
      listFrom(row, `The rotations of frame ${frame}`).map((rotation, bone) =>
        rotationFrom(rotation, `The rotation of bone ${bone} in frame ${frame}`),
      ),
    ),
  });
  checkResult(limb.frames);
  return limb;
}

/** The bytes that a limb takes as 32-bit floats, without its times and the skeleton's own offsets. */
export const compressedBytes = (limb: CompressedLimb): number => codec.compressedBytes(checkLimb(limb));

/** Plays a compressed limb, without allocating. */
export class LimbPlayer extends codec.LimbPlayer {
  constructor(limb: CompressedLimb) {
    super(checkLimb(limb));
  }

  override sample(time: number, rotations: readonly Quat[]): void {
    for (let bone = 0; bone < this.turns.length; bone++) {
      if (!isList(rotations) || !isList(rotations[bone]))
        throw new InputError(
          `There must be a rotation to write to for each of the ${this.turns.length} bones.`,
        );
    }
    super.sample(checkTime(time), rotations);
  }

  override place(at: Vec3, twist: number): void {
    if (!hasNumbers(at, 3)) throw new InputError('The tip must be three finite numbers.');
    if (!Number.isFinite(vec3d.lengthSq(at))) throw new InputError('The tip is too far away to measure.');
    super.place(at, checkNumber(twist, 'The twist'));
  }
}

function timesFrom(value: ArrayLike<number>): number[] {
  const times = numbersFrom(value, 'The times');
  if (times.some((time, i) => time < times[i - 1])) throw new InputError('The times must ascend.');
  return times;
}

function checkLimb(limb: CompressedLimb): CompressedLimb {
  const { times, frames, heading, range, bones } = checkObject(limb, 'The limb');
  const isCurve = (curve: unknown): boolean =>
    isList(curve) && (curve.length === 0 || hasNumbers(curve, codec.KNOTS));
  const isDirection = (vector: unknown): boolean =>
    hasNumbers(vector, 3) && Math.hypot(vector[0], vector[1], vector[2]) > 0;
  const isBone = (bone: CompressedLimb['bones'][number] | null): boolean =>
    isDirection(bone?.offset) && [bone?.gap, bone?.turn, bone?.roll].every(isCurve);
  const frameCount = timesFrom(times).length;
  const sound = {
    times: frameCount > 0,
    frames: hasNumbers(frames, codec.FRAME_SIZE * frameCount),
    heading: isDirection(heading),
    range: hasNumbers(range, 2),
    bones: Array.isArray(bones) && bones.length >= 2 && bones.every(isBone),
  };
  const [faulty] = Object.entries(sound).find(([, isSound]) => !isSound) ?? [];
  if (faulty)
    throw new InputError(`The limb has a fault in its "${faulty}". Pass what compressLimb returned.`);
  return limb;
}
