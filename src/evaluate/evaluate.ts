import { sampleClip } from '../animation/sample.ts';
import { isCorrective } from '../constraints/kinds.ts';
import { clipsOf } from '../model/clips.ts';
import { applyShapes, type ShapeValues } from '../model/mesh/blend-shapes.ts';
import type { Document, Skeleton } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Keying } from '../model/keys.ts';
import { speller } from '../model/names.ts';
import type { Clip } from '../model/scene.ts';
import { createPose, updateWorld, type Pose } from '../model/skeleton/pose.ts';
import { skeletonOf } from '../model/skeleton/skeleton.ts';
import { RigLayer, type Running } from './rig-layer.ts';
import { applySweep, JOINT_TIME, jointIndexAt, sweepLength, type SweepSource } from './sweep.ts';
import { POSE_TIME, testClipOf, testPosesOf } from './test-clip.ts';

/** The file's own node transforms, the bind pose, the test poses, the range of motion, and that of one joint alone. */
export const NAMED_SOURCES = ['default', 'bind', 'test', 'sweep', 'joint'] as const;
export type NamedSource = (typeof NAMED_SOURCES)[number];

/** Where a pose comes from. A number is a place in `clipsOf`. */
export type PoseSource = number | NamedSource;

/** Whether posing, keys and constraints apply. Corrective joints act on the test poses and the range of motion too. */
export const takesRig = (source: PoseSource): boolean => typeof source === 'number' || source === 'default';

export const isSweep = (source: PoseSource): source is SweepSource =>
  source === 'sweep' || source === 'joint';

export interface Moment {
  readonly source: PoseSource;
  /** Seconds, in the clip's own time. */
  readonly time: number;
  /** The blend shapes that the artist has set. They move no bone. */
  readonly shapes?: ShapeValues;
  /** Given for the moment that the artist is working on, which also shows the changes that wait for a key. */
  readonly keying?: Keying;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The name that keys know a source by. */
export const clipName = (doc: Document, source: PoseSource): string | null =>
  typeof source === 'number' ? (clipsOf(doc)[source]?.name ?? null) : null;

export function spanOf(doc: Document, source: PoseSource): Span {
  const { model, rig } = doc;
  const clips = clipsOf(doc);
  if (typeof source === 'number' && clips[source]) return clips[source];
  if (source === 'default') return { start: 0, end: rig.duration };
  if (source === 'test') return { start: 0, end: POSE_TIME * testPosesOf(doc).length };
  if (source === 'sweep') return { start: 0, end: sweepLength(doc) };
  if (source === 'joint') return { start: 0, end: JOINT_TIME * model.skeleton.bones.length };
  return { start: 0, end: 0 };
}

/** What playback goes round in: the source's span, or the seconds of the one joint that is moving. */
export function loopOf(doc: Document, { source, time }: Moment): Span {
  if (source !== 'joint') return spanOf(doc, source);
  const start = JOINT_TIME * jointIndexAt(doc.model.skeleton, time);
  // The very end belongs to the next joint.
  return { start, end: start + JOINT_TIME - 1e-6 };
}

/** Finds a clip by name or by index. If the text could be either, the name wins. */
export function findClip(doc: Document, clip: string | number): number {
  const clips = clipsOf(doc);
  const names = clips.map(({ name }) => name);
  const named = typeof clip === 'string' ? names.indexOf(speller(names)(clip)) : -1;
  const index = named < 0 && /^\d+$/.test(String(clip)) ? Number(clip) : named;
  if (clips[index]) return index;
  const choices = names.map((name, i) => `${i} "${name}"`).join(', ');
  throw new InputError(
    `${doc.model.name} has no clip "${clip}". ${choices ? `Its clips are ${choices}.` : 'It has no clips.'}`,
  );
}

/** Without a clip, the default pose. Without a time, the start. */
export function momentOf(doc: Document, { clip, time }: { clip?: string | number; time?: number }): Moment {
  const source = clip === undefined ? 'default' : findClip(doc, clip);
  return { source, time: time ?? spanOf(doc, source).start };
}

/** Where a model opens: at the start of its first clip, or else in the default pose. */
export const firstMoment = (doc: Document): Moment =>
  momentOf(doc, clipsOf(doc).length > 0 ? { clip: 0 } : {});

/**
 * Computes poses for one skeleton, its clips and a rig. All look-ups and allocations are done once, not in each
 * frame.
 */
export class Evaluator {
  readonly doc: Document;
  /** As of the last call to `at`. */
  readonly pose: Pose;
  constraints: readonly Running[] = [];

  readonly #skeleton: Skeleton;
  readonly #clips: readonly Clip[];
  readonly #layers = new Map<PoseSource, RigLayer>();

  constructor(doc: Document) {
    this.doc = doc;
    this.#skeleton = skeletonOf(doc);
    this.#clips = clipsOf(doc);
    this.pose = createPose(this.#skeleton.parents, doc.model.morphWeights.length);
  }

  /** Fills and returns `pose`. The result depends on nothing but the arguments. `locals` stand in for the default pose. */
  at(source: PoseSource, time: number, locals?: Float64Array, withUnkeyed = false): Pose {
    const pose = this.beforeConstraints(source, time, locals, withUnkeyed);
    for (let i = 0; i < this.constraints.length; i++) this.constraints[i].solver.solve(pose);
    return pose;
  }

  /** As `at`, but it stops at the pose that the constraints start from. */
  beforeConstraints(source: PoseSource, time: number, locals?: Float64Array, withUnkeyed = false): Pose {
    const { pose } = this;
    const { model } = this.doc;
    const clip = typeof source === 'number' ? this.#clips[source] : source === 'test' && testClipOf(this.doc);
    pose.locals.set(takesRig(source) ? this.#skeleton.defaultPose : this.#skeleton.bindPose);
    if (locals) pose.locals.set(locals);
    pose.morphWeights.set(model.morphWeights);
    pose.sheared.fill(0);
    if (clip) sampleClip(clip, time, model.morphStarts, pose);
    else if (isSweep(source)) applySweep(this.doc, source, time, pose);
    const layer = this.#layerFor(source);
    layer.poseBones(pose, time, withUnkeyed);
    updateWorld(pose);
    this.constraints = layer.constraints;
    return pose;
  }

  /** As `at`, with the moment's blend shapes and unkeyed changes. */
  atMoment({ source, time, shapes, keying }: Moment): Pose {
    const pose = this.at(source, time, undefined, keying !== undefined);
    if (shapes) applyShapes(this.doc.model, shapes, pose.morphWeights);
    return pose;
  }

  #layerFor(source: PoseSource): RigLayer {
    if (!this.#layers.has(source)) {
      const withoutPosing = source === 'bind' ? unposed : onlyCorrected;
      const doc = takesRig(source) ? this.doc : withoutPosing(this.doc);
      this.#layers.set(source, new RigLayer(doc, clipName(doc, source)));
    }
    return this.#layers.get(source)!;
  }
}

/** The same skeleton, playing the file's clips as they are. */
export const unposed = (doc: Document): Document => ({
  ...doc,
  rig: { ...doc.rig, pose: new Map(), constraints: [], keys: [], limbs: [] },
});

/** As `unposed`, but corrective joints still follow their limbs. */
export function onlyCorrected(doc: Document): Document {
  return { ...doc, rig: { ...unposed(doc).rig, constraints: doc.rig.constraints.filter(isCorrective) } };
}

export const poseAt = (doc: Document, moment: Moment): Pose => new Evaluator(doc).atMoment(moment);

/** Whether anything could move as time passes. */
export function canMove(doc: Document, source: PoseSource): boolean {
  const { start, end } = spanOf(doc, source);
  return (
    end > start &&
    (source !== 'default' || doc.rig.keys.some(({ clip, constant }) => clip === null && !constant))
  );
}
