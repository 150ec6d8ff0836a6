// How far a skin is from its target, in poses that no fit was trained on.
import { ignoreProgress, type OnProgress } from '../../model/progress.ts';
import type { Pane } from '../../weights/pane.ts';
import { Skinner } from '../../weights/skin.ts';
import { clipPoses, genericPoses, TESTING, type Poses } from './poses.ts';

/** In metres, over the vertices and the poses. */
export interface Distances {
  readonly worst: number;
  readonly mean: number;
}

export interface FitErrors {
  /** In frames of the clips. Absent if there are no clips. */
  readonly inClips?: Distances;
  /** With every bone turned at random. */
  readonly inOtherPoses: Distances;
}

export interface FitFigures {
  /** What remains after the fit. */
  readonly errors: FitErrors;
  /** The same for keeping the strongest positive weights and scaling them to 1, where that is the alternative. */
  readonly strongest?: FitErrors;
}

/** For each of `skins`, which have the target's model and skeleton. Blend shapes are left out. */
export function measureErrors(
  target: Pane,
  skins: readonly Pane[],
  vertices: ArrayLike<number>,
  onProgress: OnProgress = ignoreProgress,
): FitErrors[] {
  const { doc } = target;
  const [wanted, ...skinners] = [target, ...skins].map((pane) => {
    const skinner = new Skinner(pane);
    skinner.keepWeights();
    return skinner;
  });
  const [from, to] = [0, 1].map(() => new Float64Array(3 * doc.model.vertexCount));
  const [clips, generic] = [clipPoses(doc, TESTING), genericPoses(doc, TESTING)];
  let done = 0;
  const measureIn = (poses: Poses): Distances[] => {
    const found = skins.map(() => ({ worst: 0, mean: 0 }));
    for (const pose of poses) {
      wanted.setPose(pose, false);
      wanted.skinAll({ positions: from });
      skinners.forEach((skinner, i) => {
        skinner.setPose(pose, false);
        skinner.skinAll({ positions: to });
        const { worst, mean } = distancesBetween(from, to, vertices);
        found[i].worst = Math.max(found[i].worst, worst);
        found[i].mean += mean / poses.count;
      });
      onProgress(++done / (clips.count + generic.count));
    }
    return found;
  };
  const inClips = clips.count > 0 ? measureIn(clips) : undefined;
  return measureIn(generic).map((inOtherPoses, i) => ({
    ...(inClips && { inClips: inClips[i] }),
    inOtherPoses,
  }));
}

function distancesBetween(from: Float64Array, to: Float64Array, vertices: ArrayLike<number>): Distances {
  let worst = 0;
  let sum = 0;
  for (let i = 0; i < vertices.length; i++) {
    const at = 3 * vertices[i];
    const distance = Math.sqrt(
      (to[at] - from[at]) ** 2 + (to[at + 1] - from[at + 1]) ** 2 + (to[at + 2] - from[at + 2]) ** 2,
    );
    worst = Math.max(worst, distance);
    sum += distance;
  }
  return { worst, mean: sum / Math.max(vertices.length, 1) };
}
