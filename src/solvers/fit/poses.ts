// The poses that a fit is trained on, and the others that its error is measured on.
import { quatd } from 'wgpu-matrix';
import { correctiveJointsOf } from '../../constraints/kinds.ts';
import { canMove, Evaluator, onlyCorrected, spanOf, type PoseSource } from '../../evaluate/evaluate.ts';
import { POSE_TIME, testPosesOf } from '../../evaluate/test-clip.ts';
import { DEGREE } from '../../math/scalar.ts';
import { clipsOf } from '../../model/clips.ts';
import type { Document } from '../../model/document.ts';
import { localOf, type Pose } from '../../model/skeleton/pose.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';

/** In a generic pose, each bone is turned about a random axis by up to this angle. */
const MOST_TURN = 60 * DEGREE;
/** Each pose of each bone is kept in memory, so a large skeleton gets fewer generic poses, down to the least. */
const MOST_BONE_POSES = 2 ** 17;
const LEAST_GENERIC_POSES = 256;

/** Into each test pose's seconds: part of the way there, and all of it. */
const TEST_POSE_TIMES = [0.35, POSE_TIME / 2];

/** Two samplings with other seeds and phases have no pose in common. */
export interface Sampling {
  /** For each clip, as far as `mostFrames` allows. */
  readonly framesPerClip: number;
  /** Over all clips. Each clip still gets one frame. */
  readonly mostFrames: number;
  /** A clip is cut into equal steps, and this is how far into each step its frame lies, from 0 to 1. */
  readonly phase: number;
  /** A large skeleton may get fewer. */
  readonly genericPoses: number;
  readonly seed: number;
}

export const TRAINING: Sampling = {
  framesPerClip: 48,
  mostFrames: 384,
  phase: 0.5,
  genericPoses: 1024,
  seed: 1,
};
/** For a target that has to be skinned in every pose. */
export const SHORT_TRAINING: Sampling = { ...TRAINING, mostFrames: 64, genericPoses: 96 };
export const TESTING: Sampling = { framesPerClip: 24, mostFrames: 48, phase: 0.1, genericPoses: 16, seed: 2 };

/** Each pose is overwritten by the next. */
export interface Poses extends Iterable<Pose> {
  readonly count: number;
}

/** Frames of the clips, and of the rig's own keys, with the constraints solved. There may be none. */
export function clipPoses(doc: Document, { framesPerClip, mostFrames, phase }: Sampling): Poses {
  const sources: PoseSource[] = [...clipsOf(doc).keys()];
  if (canMove(doc, 'default')) sources.push('default');
  const frames = Math.max(Math.min(framesPerClip, Math.floor(mostFrames / sources.length)), 1);
  return {
    count: sources.length * frames,
    *[Symbol.iterator]() {
      const evaluator = new Evaluator(doc);
      for (const source of sources) {
        const { start, end } = spanOf(doc, source);
        for (let frame = 0; frame < frames; frame++)
          yield evaluator.at(source, start + ((frame + phase) / frames) * (end - start));
      }
    },
  };
}

/** The test poses, which reach further than the generic ones. Only a humanoid has any. */
export function testPoses(doc: Document): Poses {
  const times = testPosesOf(doc).flatMap((_, index) =>
    TEST_POSE_TIMES.map((time) => index * POSE_TIME + time),
  );
  return {
    count: times.length,
    *[Symbol.iterator]() {
      const evaluator = new Evaluator(doc);
      for (const time of times) yield evaluator.at('test', time);
    },
  };
}

/**
 * The bind pose with every bone turned at random. Corrective joints only follow their drivers. Every other pose has all
 * constraints solved on top. The rest do not, so that a limb which a constraint holds still is bent too.
 * Bones without a parent turn too: an export of only the deforming bones has many, and they do not move as one.
 */
export function genericPoses(doc: Document, { genericPoses: wanted, seed }: Sampling): Poses {
  const { bones, names, bindPose } = skeletonOf(doc);
  const count = Math.min(wanted, Math.max(Math.floor(MOST_BONE_POSES / bones.length), LEAST_GENERIC_POSES));
  return {
    count,
    *[Symbol.iterator]() {
      const free = onlyCorrected(doc);
      const constrained = { ...free, rig: { ...free.rig, constraints: doc.rig.constraints } };
      const evaluators = [new Evaluator(free), new Evaluator(constrained)];
      const random = randomNumbers(seed);
      const locals = new Float64Array(bindPose.length);
      const driven = new Set(correctiveJointsOf(doc).map(({ joint }) => joint));
      const rotations = bones
        .filter((bone) => !driven.has(names[bone]))
        .map((bone) => localOf(locals, bone)[1]);
      const turn = quatd.create();
      for (let i = 0; i < count; i++) {
        locals.set(bindPose);
        for (const rotation of rotations) {
          quatd.fromAxisAngle(randomAxis(random), MOST_TURN * random(), turn);
          quatd.multiply(rotation, turn, rotation);
        }
        yield evaluators[i % 2].at('default', 0, locals);
      }
    },
  };
}

/** Evenly spread over the sphere. */
function randomAxis(random: () => number): number[] {
  const height = 2 * random() - 1;
  const radius = Math.sqrt(1 - height * height);
  const around = 2 * Math.PI * random();
  return [radius * Math.cos(around), radius * Math.sin(around), height];
}

/** From 0 up to 1, and the same for the same seed. It is Marsaglia's xorshift generator. */
function randomNumbers(seed: number): () => number {
  // A small state would give small numbers at first.
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
