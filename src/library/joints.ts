import { addJoints } from '../solvers/joints/add-joints.ts';
import type { SiteReport } from '../solvers/joints/report.ts';
import type { JointsRequest, LimbPart } from '../solvers/joints/request.ts';
import { namesFrom } from './arguments.ts';
import { documentOf, type Character } from './character.ts';
import { scopeFrom, solvedFrom, type Solved, type SolveOptions } from './solve.ts';

export interface JointsOptions extends SolveOptions, JointsRequest {}

export interface Corrected extends Solved {
  /** Each place that has joints, and the share of its radius that it keeps. */
  readonly sites: readonly SiteReport[];
}

/** Adds, drives and weights twist and half-angle joints. docs/corrective-joints.md describes them. */
export function addCorrectiveJoints(character: Character, options: JointsOptions = {}): Corrected {
  const doc = documentOf(character);
  const result = addJoints(doc, {
    ...scopeFrom(doc, options),
    parts: namesFrom(options.parts, 'The parts') as LimbPart[] | undefined,
    twist: namesFrom(options.twist, 'The bones for twist'),
    rootTwist: namesFrom(options.rootTwist, 'The bones for rootTwist'),
    halfAngle: namesFrom(options.halfAngle, 'The bones for halfAngle'),
    oneSide: options.oneSide,
  });
  const solved = solvedFrom(result);
  return { ...solved, warnings: [...result.notes, ...solved.warnings], sites: result.sites };
}
