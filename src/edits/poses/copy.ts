// A pose as the clipboard holds it: what was seen, and the settings that gave it.
import { isCorrective, kindOf } from '../../constraints/kinds.ts';
import { Evaluator, type Moment } from '../../evaluate/evaluate.ts';
import type { Document, Skeleton } from '../../model/document.ts';
import type { Constraint } from '../../model/rig.ts';
import { createPose, LOCAL_SIZE, updateWorld, type Pose } from '../../model/skeleton/pose.ts';
import { findNode, isWithin, skeletonOf } from '../../model/skeleton/skeleton.ts';

/** It holds whole transforms and no offsets, so it does not depend on the clip that it came from. */
export interface CopiedPose {
  readonly skeleton: Skeleton;
  /** The pose that the constraints started from, and the one that they made. */
  readonly unsolved: Pose;
  readonly solved: Pose;
  /** With their keyed fields as they were at that moment. */
  readonly constraints: readonly Constraint[];
}

/** The pose that the constraints start from. */
export const unsolvedAt = (
  doc: Document,
  { source, time, keying }: Moment,
  evaluator = new Evaluator(doc),
): Pose => evaluator.beforeConstraints(source, time, undefined, keying !== undefined);

export function copyPose(doc: Document, moment: Moment): CopiedPose {
  const evaluator = new Evaluator(doc);
  return {
    skeleton: skeletonOf(doc),
    unsolved: unsolvedAt(doc, moment),
    solved: evaluator.atMoment(moment),
    constraints: evaluator.constraints.map(({ live }) => live).filter((one) => !isCorrective(one)),
  };
}

/** For a skeleton that may have gained or lost nodes since. Those that were not copied keep their pose in `present`. */
export function onSkeletonOf(present: CopiedPose, copied: CopiedPose): CopiedPose {
  const { skeleton } = present;
  if (skeleton === copied.skeleton) return copied;
  const laidOver = (under: Pose, over: Pose): Pose => {
    const pose = createPose(skeleton.parents);
    pose.locals.set(under.locals);
    skeleton.names.forEach((name, node) => {
      const from = findNode(copied.skeleton, name);
      if (from !== undefined)
        pose.locals.set(over.locals.subarray(from * LOCAL_SIZE, (from + 1) * LOCAL_SIZE), node * LOCAL_SIZE);
    });
    updateWorld(pose);
    return pose;
  };
  return {
    skeleton,
    unsolved: laidOver(present.unsolved, copied.unsolved),
    solved: laidOver(present.solved, copied.solved),
    constraints: copied.constraints,
  };
}

/** The nodes whose local transforms a constraint may change. Full body names only its hips. */
export function nodesPosedBy(doc: Document, constraint: Constraint): readonly number[] {
  const { moves } = kindOf(constraint).links(constraint, doc);
  if (constraint.kind !== 'body') return moves;
  const skeleton = skeletonOf(doc);
  return skeleton.bones.filter((node) => isWithin(skeleton, moves[0], node));
}
