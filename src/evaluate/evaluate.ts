import { sampleClip } from '../animation/sample.ts';
import type { Document } from '../model/document.ts';
import { createPose, updateWorld, type Pose } from '../model/pose.ts';
import { skeletonOf } from '../model/skeleton.ts';

/** Where a pose comes from: a clip by index, the file's own node transforms, or the bind pose. */
export type PoseSource = number | 'default' | 'bind';

export interface Moment {
  readonly source: PoseSource;
  /** Seconds, in the clip's own time. */
  readonly time: number;
}

/** Fills and returns the one pose that it owns. The result depends on nothing but the arguments. */
export type Evaluator = (source: PoseSource, time: number) => Pose;

/** Does once, for a document, whatever a frame would otherwise look up or allocate. */
export function createEvaluator(doc: Document): Evaluator {
  const { model } = doc;
  const skeleton = skeletonOf(doc);
  const pose = createPose(skeleton.parents, model.morphWeights.length);
  return (source, time) => {
    pose.locals.set(source === 'bind' ? skeleton.bindPose : skeleton.defaultPose);
    pose.morphWeights.set(model.morphWeights);
    if (typeof source === 'number') sampleClip(model.clips[source], time, model.morphStarts, pose);
    updateWorld(pose);
    return pose;
  };
}

export const poseAt = (doc: Document, { source, time }: Moment): Pose => createEvaluator(doc)(source, time);
