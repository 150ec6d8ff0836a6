// Binds a character, some of its meshes or a selection.
import type { Document } from '../../model/document.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import { regionOf, type SolverScope } from '../region.ts';
import { applySolution, type Applied } from '../solution.ts';
import { solutionOf } from '../geometry/solution-table.ts';
import { bindVertices } from './bind.ts';

/** The progress at which the weights are known. Writing them takes the rest. */
const SOLVED = 0.7;

export interface BindSettings {
  readonly scope: SolverScope;
  /** The names of the bones that may get weight. Without them, all that are not control bones. */
  readonly bones?: readonly string[];
}

export interface BindReport {
  /** How many bones have weight in the result. */
  readonly usedBones: number;
  /** The names of the bones that were left out because they seem only to steer others. */
  readonly controls: readonly string[];
  /** How many separate pieces were given one set of weights throughout. */
  readonly rigidPieces: number;
}

export function bindWeights(
  doc: Document,
  { scope, bones }: BindSettings,
  onProgress: OnProgress = ignoreProgress,
): Applied & BindReport {
  const { leaders } = regionOf(doc, scope);
  const bound = bindVertices(doc, leaders, { bones }, progressBetween(onProgress, 0, SOLVED));
  const solution = solutionOf(bound.weights, leaders);
  const { names } = skeletonOf(doc);
  return {
    ...applySolution(doc, solution, scope, progressBetween(onProgress, SOLVED, 1)),
    usedBones: new Set(solution.bones).size,
    controls: bones ? [] : bound.controls.map((node) => names[node]),
    rigidPieces: bound.rigidPieces,
  };
}
