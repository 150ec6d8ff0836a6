// All that the checks have to say about one character: its findings, and what a search of poses adds.
import type { Document } from '../model/document.ts';
import { ignoreProgress, type OnProgress } from '../model/progress.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';
import { CHECKS, checkShown } from './checks.ts';
import type { Finding } from './finding.ts';
import { hasPoses, momentsOf, searchedIn, type Scope } from './search/scope.ts';
import { searchPoses, type WorstSpot } from './search/search.ts';

export interface Searched {
  readonly scope: Scope;
  /** How many were looked at. With none, finding no fault says nothing. */
  readonly poses: number;
  /** Only a humanoid has them. */
  readonly hasTestPoses: boolean;
  readonly spots: readonly WorstSpot[];
}

export interface Inspection {
  /** The gravest first. */
  readonly findings: readonly Finding[];
  readonly searched?: Searched;
}

/** Without a scope, nothing is posed. Hidden meshes are left out. */
export function inspect(
  doc: Document,
  engine: EngineSettings,
  scope: Scope | undefined,
  onProgress: OnProgress = ignoreProgress,
): Inspection {
  const unposed = checkShown(doc, engine);
  if (!scope) return { findings: unposed };
  const sources = searchedIn(scope);
  if (!hasPoses(doc, sources))
    return { findings: unposed, searched: { scope, poses: 0, hasTestPoses: false, spots: [] } };
  const { findings, spots } = searchPoses(doc, { ...engine, ...sources }, onProgress);
  const moments = momentsOf(doc, sources);
  const hasTestPoses = moments.some(({ source }) => source === 'test');
  const order = Object.keys(CHECKS);
  return {
    findings: [...unposed, ...findings].sort((a, b) => order.indexOf(a.check) - order.indexOf(b.check)),
    searched: { scope, poses: moments.length, hasTestPoses, spots },
  };
}
