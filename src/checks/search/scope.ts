import { isCorrective } from '../../constraints/kinds.ts';
import type { Moment } from '../../evaluate/evaluate.ts';
import { sampleTimes } from '../../evaluate/sample-times.ts';
import { sweepExtremes, sweepLength } from '../../evaluate/sweep.ts';
import { testPosesOf, timeOfPose } from '../../evaluate/test-clip.ts';
import { clipsOf } from '../../model/clips.ts';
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
  const sources = clips ? [...clipsOf(doc).keys(), 'default' as const] : [];
  return [
    ...sources.flatMap((source) =>
      sampleTimes(doc, source, FRAMES_PER_SECOND).map((time) => ({ source, time })),
    ),
    ...(test ? testMoments(doc) : []),
  ];
}

const testMoments = (doc: Document): Moment[] => [
  ...testPosesOf(doc).map((_, index): Moment => ({ source: 'test', time: timeOfPose(index) })),
  ...sweepExtremes(doc),
];

/** Whether anything there moves the skin. If not, finding no fault says nothing. */
export function hasPoses(doc: Document, sources: Sources): boolean {
  const { rig } = doc;
  const isPosed = rig.pose.size + rig.keys.length > 0 || !rig.constraints.every(isCorrective);
  return (sources.clips && (clipsOf(doc).length > 0 || isPosed)) || (sources.test && sweepLength(doc) > 0);
}
