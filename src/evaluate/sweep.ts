// A generated range of motion. From the bind pose, each joint in turn bends both ways about two axes, then twists.
import { quatd, vec3d } from 'wgpu-matrix';
import { normalInto } from '../math/affine.ts';
import { across, toUnit } from '../math/direction.ts';
import { clamp, DEGREE } from '../math/scalar.ts';
import type { Vec3 } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { headOf } from '../model/skeleton/skeleton.ts';
import type { Skeleton } from '../model/document.ts';

/** Each takes a second: out to one side, back, out to the other, and back. */
const MOTIONS = [
  { name: 'bent', degrees: 75 },
  { name: 'bent sideways', degrees: 75 },
  { name: 'twisted', degrees: 60 },
];

/** In seconds. */
export const JOINT_TIME = MOTIONS.length;

/** The times within a joint's turn at which it is furthest from rest. */
export const EXTREMES = MOTIONS.flatMap((_, i) => [i + 0.25, i + 0.75]);

const turn = quatd.create();

/** For each bone, an axis for each motion, in its own space. */
const axesOf = derived((skeleton: Skeleton): Vec3[][] =>
  skeleton.bones.map((bone) => {
    const along = vec3d.subtract(skeleton.tails[bone], headOf(skeleton, bone));
    if (toUnit(along) === 0) along[1] = 1;
    // Characters face along Z, so the first bend is forward and back.
    const forward = vec3d.create();
    across(Math.abs(along[2]) < 0.8 ? [0, 0, 1] : [0, 1, 0], along, forward);
    return [vec3d.cross(along, forward), forward, along].map((axis) => {
      const local = normalInto(skeleton.bindWorld[bone], axis, vec3d.create());
      toUnit(local);
      return local;
    });
  }),
);

/** The index in `skeleton.bones` of the joint that is moving. */
const sweptIndex = ({ bones }: Skeleton, time: number): number =>
  clamp(Math.floor(time / JOINT_TIME), 0, bones.length - 1);

const motionAt = (time: number): number => Math.floor(Math.max(time, 0)) % MOTIONS.length;

const degreesAt = (time: number): number => MOTIONS[motionAt(time)].degrees * Math.sin(2 * Math.PI * time);

/** Turns one joint of a pose that holds the bind pose. */
export function applySweep(skeleton: Skeleton, time: number, pose: Pose): void {
  if (skeleton.bones.length === 0) return;
  const index = sweptIndex(skeleton, time);
  const rotation = pose.rotations[skeleton.bones[index]];
  quatd.fromAxisAngle(axesOf(skeleton)[index][motionAt(time)], degreesAt(time) * DEGREE, turn);
  quatd.normalize(quatd.multiply(rotation, turn, rotation), rotation);
}

/** Such as "forearm.L twisted −60°". */
export const describeSweep = (skeleton: Skeleton, time: number): string =>
  `${skeleton.names[skeleton.bones[sweptIndex(skeleton, time)]]} ${MOTIONS[motionAt(time)].name} ${String(Math.round(degreesAt(time))).replace('-', '−')}°`;
