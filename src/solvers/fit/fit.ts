// Finds, for each vertex, a few positive weights that move it as nearly as possible as a target does.
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { PAGE_SIZE } from '../../model/weight-map.ts';
import { linearize } from './linearize.ts';
import { Motion } from './motion.ts';
import { SHORT_TRAINING, TRAINING } from './poses.ts';
import { isLinear, readTargets, type FitProblem } from './problem.ts';
import { VertexFitter } from './vertex-fitter.ts';
import { WeightLists } from './weight-lists.ts';

/**
 * For each pass, how much a vertex minds missing in another direction than its neighbours. The first fits each
 * vertex alone. The others close the steps that open where neighbours have chosen other bones.
 */
const SMOOTHING = [0, 0.6, 0.4];
/** The progress at which a target that does not blend linearly has been replaced by one that does. */
const LINEARIZED = 0.6;

export interface Fit {
  /** New weights for the seam leaders that need them. All other vertices have an empty list. */
  readonly fitted: WeightLists;
  /** The seam leaders that were left alone because no bone moves them. */
  readonly unweighted: readonly number[];
}

export function fitWeights(problem: FitProblem, onProgress: OnProgress = ignoreProgress): Fit {
  const { doc } = problem.target;
  const targets = readTargets(problem);
  const { open, unweighted } = targets;
  if (open.length === 0) return { fitted: new WeightLists(doc.model.vertexCount), unweighted };
  const linear = isLinear(problem.target);
  const motion = new Motion(doc, linear ? TRAINING : SHORT_TRAINING);
  if (!linear) linearize(problem.target, targets, motion, progressBetween(onProgress, 0, LINEARIZED));
  const onFitting = progressBetween(onProgress, linear ? 0 : LINEARIZED, 1);
  const fitter = new VertexFitter(problem, targets, motion);
  SMOOTHING.forEach((smoothing, pass) => {
    open.forEach((leader, i) => {
      if (i % PAGE_SIZE === 0) onFitting((pass + i / open.length) / SMOOTHING.length);
      fitter.fit(leader, smoothing);
    });
  });
  return { fitted: fitter.fitted, unweighted };
}
