// Why a place is bad, in a line.
import { mat4d, quatd } from 'wgpu-matrix';
import { angleOf, rotationOf } from '../../math/rotation.ts';
import { DEGREE } from '../../math/scalar.ts';
import type { Quat } from '../../math/types.ts';
import { tryInverse } from '../../math/affine.ts';
import type { Document } from '../../model/document.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import { formatLength, listed, percent } from '../../model/words.ts';
import {
  byStrength,
  REST_JOINT,
  type EngineSettings,
  type JointWeight,
} from '../../weights/engine-weights.ts';
import { WeightReader } from '../../weights/weight-reader.ts';
import { SUM_TOLERANCE } from '../finding.ts';
import { sourceWeights } from '../posed/posed-skin.ts';
import type { Measure } from './measures.ts';

const ORDINALS = ['second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth'];

interface Case {
  readonly doc: Document;
  readonly pose: Pose;
  /** Strongest first: of the vertex, and of its twin or the far end of its edge. */
  readonly own: readonly JointWeight[];
  readonly others: readonly JointWeight[];
}

/** The figure, and then its cause. */
export function describeSpot(
  doc: Document,
  settings: EngineSettings,
  pose: Pose,
  { measure, value, vertex, other }: { measure: Measure; value: number; vertex: number; other: number },
): string {
  const reader = new WeightReader(doc);
  const [own, others] = [vertex, other].map((one) =>
    sourceWeights(reader, one, settings.state).sort(byStrength),
  );
  const found = { doc, pose, own, others };
  switch (measure) {
    case 'engine':
      return `${formatLength(value)}: ${isFitted(settings, vertex) ? 'what remains after the fit' : engineCause(found, settings)}`;
    case 'seam':
      return `${formatLength(value)}: ${largestStep(found)} across the seam`;
    case 'stretch':
      return `${value.toFixed(1)} times as long: ${largestStep(found)} along one edge`;
    case 'collapse':
      return `${describeLoss(value)}: ${collapseCause(found)}`;
  }
}

export const describeLoss = (loss: number): string =>
  loss > 1 ? 'Inside out' : `${Math.round(100 * loss)}% of its volume lost`;

const nameOf = (doc: Document, joint: number): string =>
  joint === REST_JOINT ? 'weight left at rest' : skeletonOf(doc).names[joint];

const isFitted = ({ fitted }: EngineSettings, vertex: number): boolean =>
  fitted !== undefined && fitted.starts[vertex + 1] > fitted.starts[vertex];

function engineCause({ doc, own }: Case, settings: EngineSettings): string {
  const { maxInfluences = Infinity, weightBits, raw } = settings;
  const positive = own.filter(({ joint, weight }) => weight > 0 && !(raw && joint === REST_JOINT));
  const dropped = positive.slice(maxInfluences);
  const negative = own.filter(({ joint, weight }) => weight < 0 && joint !== REST_JOINT);
  const total = own.reduce(
    (sum, { joint, weight }) => sum + (joint === REST_JOINT ? 0 : Math.max(weight, 0)),
    0,
  );
  const sizeOf = (list: readonly JointWeight[]): number =>
    list.reduce((sum, { weight }) => sum + Math.abs(weight), 0);
  const names = (list: readonly JointWeight[]): string =>
    listed(
      list.map(({ joint }) => nameOf(doc, joint)),
      3,
    );
  const rank = ORDINALS[maxInfluences - 1] ?? 'next';
  const causes: [size: number, text: string][] = [
    [weightBits ? 0.5 / 2 ** weightBits : 0, `weights rounded to ${weightBits ?? 32} bits`],
    [
      sizeOf(dropped),
      `${rank} ${dropped.length > 1 ? 'and later influences' : 'influence'} (${names(dropped)}) dropped`,
    ],
    [sizeOf(negative), `negative weight (${names(negative)}) becomes 0`],
    [
      total - 1 > SUM_TOLERANCE ? total - 1 : 0,
      `a total of ${percent(total)} ${raw ? 'pushes away from the origin' : 'is scaled to 100%'}`,
    ],
    [raw ? 1 - total : 0, `the missing ${percent(1 - total)} pulls toward the origin`],
  ];
  return causes.reduce((worst, cause) => (cause[0] > worst[0] ? cause : worst))[1];
}

export const weightIn = (list: readonly JointWeight[], joint: number): number =>
  list.find((entry) => entry.joint === joint)?.weight ?? 0;

/** Of the bones that the pose has turned apart, the one whose weight changes most between the two vertices. */
export function largestStep(found: Case): string {
  const { doc, own, others } = found;
  const stepOf = ({ joint }: JointWeight): number =>
    Math.abs(weightIn(own, joint) - weightIn(others, joint)) * (1 + angleApart(found, joint, own[0].joint));
  const { joint } = [...own, ...others].reduce((best, entry) =>
    stepOf(entry) > stepOf(best) ? entry : best,
  );
  const [from, to] = [own, others].map((list) => percent(weightIn(list, joint)));
  return from === to
    ? `${nameOf(doc, own[0].joint)} and its neighbours pull apart`
    : `${nameOf(doc, joint)} goes from ${from} to ${to}`;
}

/** The strongest bone, and the one that takes most volume by turning away from it. */
export function opposedJoints(found: Omit<Case, 'others'>): [number, number] {
  const { own } = found;
  const loss = ({ joint, weight }: JointWeight): number =>
    Math.abs(weight) * (1 - Math.cos(angleApart(found, joint, own[0].joint)));
  const { joint } = own.slice(1).reduce((best, entry) => (loss(entry) > loss(best) ? entry : best), own[0]);
  return [own[0].joint, joint];
}

export function collapseCause(found: Omit<Case, 'others'>): string {
  const [a, b] = opposedJoints(found);
  const degrees = Math.round(angleApart(found, a, b) / DEGREE);
  return `${nameOf(found.doc, a)} and ${nameOf(found.doc, b)} have turned ${degrees}° apart`;
}

/** How two bones have turned from each other since the bind pose, about an axis of the undeformed mesh. */
export function turnBetween({ doc, pose }: Pick<Case, 'doc' | 'pose'>, a: number, b: number): Quat {
  const turnOf = (joint: number): Quat => {
    const unbind = joint === REST_JOINT ? undefined : tryInverse(skeletonOf(doc).bindWorld[joint]);
    return unbind ? rotationOf(mat4d.multiply(pose.world[joint], unbind)) : quatd.identity();
  };
  return quatd.multiply(quatd.conjugate(turnOf(a)), turnOf(b));
}

/** In radians. */
const angleApart = (found: Pick<Case, 'doc' | 'pose'>, a: number, b: number): number =>
  angleOf(turnBetween(found, a, b));
