// A generated range of motion, from the bind pose. The source `sweep` takes the joints in turns, and `joint` takes one alone.
import { clamp } from '../math/scalar.ts';
import type { Document, Skeleton } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { applyMotion, degreesAt, motionsOf, type Motion } from './joint-motions.ts';
import { turnsOf, type Turn } from './sweep-turns.ts';

export type SweepSource = 'sweep' | 'joint';

/** In the source `joint`, each of `skeleton.bones` has this many seconds. One with fewer motions repeats them. */
export const JOINT_TIME = 3;

/** The times within a motion's second at which it is at the most and at the least of its range. */
const ENDS = [0.25, 0.75];

/** The times within a joint's seconds at which it is furthest from rest. */
export const EXTREMES = [0, 1, 2].flatMap((second) => ENDS.map((end) => second + end));

/** A turn of up to this many joints is searched one joint at a time. */
const SEARCHED_ALONE = 2;
/** In degrees. An end of a range that is this near to the bind pose is not searched. */
const SLIGHT = 6;

export function sweepLength(doc: Document): number {
  const last = turnsOf(doc).at(-1);
  return last ? last.start + last.seconds : 0;
}

/** In the source `joint`, the index in `skeleton.bones` of the one that is moving. */
export const jointIndexAt = ({ bones }: Skeleton, time: number): number =>
  clamp(Math.floor(time / JOINT_TIME), 0, Math.max(bones.length - 1, 0));

function turnAt(doc: Document, time: number): Turn | undefined {
  const turns = turnsOf(doc);
  let index = 0;
  while (index + 1 < turns.length && turns[index + 1].start <= time) index++;
  return turns[index];
}

function motionAt(doc: Document, node: number, time: number): Motion {
  const motions = motionsOf(doc).get(node)!;
  return motions[Math.floor(Math.max(time, 0)) % motions.length];
}

/** Of the one joint that moves in the source `joint`. */
function loneMotionAt(doc: Document, time: number): Motion | undefined {
  const { skeleton } = doc.model;
  if (skeleton.bones.length === 0) return undefined;
  return motionAt(doc, skeleton.bones[jointIndexAt(skeleton, time)], time % JOINT_TIME);
}

/** Turns the joints of a pose that holds the bind pose. */
export function applySweep(doc: Document, source: SweepSource, time: number, pose: Pose): void {
  if (source === 'joint') {
    const motion = loneMotionAt(doc, time);
    if (motion) applyMotion(motion, time, pose);
    return;
  }
  const turn = turnAt(doc, time);
  if (!turn) return;
  for (let i = 0; i < turn.nodes.length; i++)
    applyMotion(motionAt(doc, turn.nodes[i], time - turn.start), time, pose);
}

/** Such as "forearm.L twisted −45°", or "index.L and 7 more bent 90°". */
export function describeSweep(doc: Document, source: SweepSource, time: number): string {
  const turn = source === 'sweep' ? turnAt(doc, time) : undefined;
  const motion = turn ? motionAt(doc, turn.nodes[0], time - turn.start) : loneMotionAt(doc, time);
  if (!motion) return 'Bind pose';
  const { names } = doc.model.skeleton;
  const others = turn?.nodes.slice(1) ?? [];
  const more = others.length === 1 ? names[others[0]] : `${others.length} more`;
  const degrees = String(Math.round(degreesAt(motion, time))).replace('-', '−');
  return `${names[motion.node]}${others.length > 0 ? ` and ${more}` : ''} ${motion.name} ${degrees}°`;
}

/** When the sweep comes to a joint. One that it passes over gives the start. */
export const sweepTimeOf = (doc: Document, node: number): number =>
  turnsOf(doc).find(({ nodes }) => nodes.includes(node))?.start ?? 0;

/** Moments that bring every joint of the sweep to each end of each of its ranges. */
export function sweepExtremes(doc: Document): { source: SweepSource; time: number }[] {
  const { bones } = doc.model.skeleton;
  const timesFor = (nodes: readonly number[], seconds: number): number[] =>
    EXTREMES.slice(0, seconds * ENDS.length).filter((time) =>
      nodes.some((node) => {
        const motion = motionAt(doc, node, time);
        return Math.abs(degreesAt(motion, time) - motion.rest) > SLIGHT;
      }),
    );
  const motionCount = (node: number): number => motionsOf(doc).get(node)!.length;
  return turnsOf(doc).flatMap(({ nodes, start, seconds }) => {
    const isAlone = (node: number): boolean =>
      (nodes.length <= SEARCHED_ALONE || motionCount(node) > seconds) && bones.includes(node);
    const alone = nodes
      .filter(isAlone)
      .flatMap((node) =>
        timesFor([node], motionCount(node)).map((time) => bones.indexOf(node) * JOINT_TIME + time),
      );
    const together = timesFor(
      nodes.filter((node) => !isAlone(node)),
      seconds,
    );
    return [
      ...alone.map((time) => ({ source: 'joint' as const, time })),
      ...together.map((time) => ({ source: 'sweep' as const, time: start + time })),
    ];
  });
}
