import { isCorrective } from '../../constraints/kinds.ts';
import type { Moment } from '../../evaluate/evaluate.ts';
import { sampleTimes } from '../../evaluate/sample-times.ts';
import { EXTREMES, JOINT_TIME } from '../../evaluate/sweep.ts';
import type { Document } from '../../model/document.ts';

/** Beside every key of every track. */
const FRAMES_PER_SECOND = 30;

/** Where a search looks. `test` is the test poses and the sweep. */
export const SCOPES = ['clips', 'test', 'both'] as const;
export type Scope = (typeof SCOPES)[number];

export interface Sources {
  readonly clips: boolean;
  readonly test: boolean;
}

export const searchedIn = (scope: Scope): Sources => ({ clips: scope !== 'test', test: scope !== 'clips' });

export function momentsOf(doc: Document, { clips, test }: Sources): Moment[] {
  const sources = clips ? [...doc.clips.keys(), 'default' as const] : [];
  const joints = test ? [...doc.model.skeleton.bones.keys()] : [];
  return [
    ...sources.flatMap((source) =>
      sampleTimes(doc, source, FRAMES_PER_SECOND).map((time) => ({ source, time })),
    ),
    ...joints.flatMap((joint) =>
      EXTREMES.map((time): Moment => ({ source: 'sweep', time: joint * JOINT_TIME + time })),
    ),
  ];
}

/** Whether anything there moves the skin. If not, finding no fault says nothing. */
export function hasPoses({ clips, rig, model }: Document, sources: Sources): boolean {
  const isPosed = rig.pose.size + rig.keys.length > 0 || !rig.constraints.every(isCorrective);
  return (
    (sources.clips && (clips.length > 0 || isPosed)) || (sources.test && model.skeleton.bones.length > 0)
  );
}
