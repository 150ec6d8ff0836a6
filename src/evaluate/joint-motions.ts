// How each joint moves in the range of motion: on a humanoid as a person's does, and otherwise alike in every way.
import { quatd, vec3d } from 'wgpu-matrix';
import { anatomyOf, motionAxesOf, type Anatomy, type JointFrame } from '../humanoid/anatomy.ts';
import { wordsOf } from '../humanoid/by-name.ts';
import { OTHER_RANGES, RANGES, type Range, type Ranges } from '../humanoid/ranges.ts';
import { normalInto } from '../math/affine.ts';
import { across, toUnit } from '../math/direction.ts';
import { turnInto } from '../math/rotation.ts';
import { DEGREE } from '../math/scalar.ts';
import { toTriple, type Vec3 } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import type { Document, Skeleton } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { headOf } from '../model/skeleton/skeleton.ts';

const ANY_JOINT: Ranges = { bend: [-75, 75], sideways: [-75, 75], twist: [-60, 60] };
const WORDS = { bend: 'bent', sideways: 'bent sideways', twist: 'twisted' } as const;

/** It takes a second: out to the most of its range, back, out to the least, and back. */
export interface Motion {
  readonly node: number;
  readonly name: string;
  /** In the bone's own space. */
  readonly axis: Vec3;
  /** In degrees. It takes in `rest`, the angle of the bind pose. */
  readonly range: Range;
  readonly rest: number;
}

/** By node, from one to three for each bone of the file. */
export type Motions = ReadonlyMap<number, readonly Motion[]>;

export const motionsOf = (doc: Document): Motions => motionsFor(doc.model.skeleton, anatomyOf(doc));

const motionsFor = derived((skeleton: Skeleton, body: Anatomy | undefined): Motions => {
  const carriers = new Set<number>();
  for (const node of body?.joints.keys() ?? [])
    for (let above = node; above >= 0; above = skeleton.parents[above]) carriers.add(above);
  const rangesOf = (node: number): Ranges => {
    if (!body) return ANY_JOINT;
    if (/twist|\broll/.test(wordsOf(skeleton.names[node]))) return OTHER_RANGES.twistBone;
    return carriers.has(node) ? OTHER_RANGES.link : OTHER_RANGES.loose;
  };
  const motionsAt = (node: number): Motion[] => {
    const joint = body?.joints.get(node);
    const ranges: Ranges = joint ? RANGES[joint.kind] : rangesOf(node);
    const axes = motionAxesOf(joint ?? frameOf(skeleton, node));
    return (['bend', 'sideways', 'twist'] as const).flatMap((motion) => {
      if (!ranges[motion]) return [];
      const [least, most] = ranges[motion];
      const rest = motion === 'twist' ? 0 : (joint?.rest[motion] ?? 0);
      const bound = skeleton.bindWorld[node];
      const axis = joint
        ? turnInto(bound, [...toTriple(axes[motion]), 0], quatd.create())
        : normalInto(bound, axes[motion], vec3d.create());
      toUnit(axis);
      return { node, name: WORDS[motion], axis, range: [Math.min(least, rest), Math.max(most, rest)], rest };
    });
  };
  const nodes = new Set([...skeleton.bones, ...(body?.joints.keys() ?? [])]);
  return new Map([...nodes].map((node) => [node, motionsAt(node)]));
});

/** Characters face along Z, so the first bend is forward and back. */
function frameOf(skeleton: Skeleton, bone: number): JointFrame {
  const along = vec3d.subtract(skeleton.tails[bone], headOf(skeleton, bone));
  if (toUnit(along) === 0) along[1] = 1;
  const front = vec3d.create();
  across(Math.abs(along[2]) < 0.8 ? [0, 0, 1] : [0, 1, 0], along, front);
  return { along, front, mirror: 1 };
}

/** Only the fraction of `time` counts. */
export function degreesAt({ range, rest }: Motion, time: number): number {
  const wave = Math.sin(2 * Math.PI * time);
  return rest + Math.abs(wave) * (range[wave < 0 ? 0 : 1] - rest);
}

const turn = quatd.create();

/** Turns a joint that is in the bind pose. */
export function applyMotion(motion: Motion, time: number, pose: Pose): void {
  const rotation = pose.rotations[motion.node];
  quatd.fromAxisAngle(motion.axis, (degreesAt(motion, time) - motion.rest) * DEGREE, turn);
  quatd.normalize(quatd.multiply(rotation, turn, rotation), rotation);
}
