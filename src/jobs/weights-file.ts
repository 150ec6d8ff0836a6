import { writeWeightsFile, type WrittenWeights } from '../formats/weights-file/write.ts';
import type { Document } from '../model/document.ts';
import { progressBetween, type OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';

/** With a fit, the progress at which it is solved. Writing takes the rest. */
const SOLVED = 0.6;

export function run(
  doc: Document,
  settings: EngineSettings,
  onProgress: OnProgress,
): Promise<WrittenWeights> {
  const fitted = withFit(doc, settings, progressBetween(onProgress, 0, SOLVED));
  return writeWeightsFile(doc, fitted, progressBetween(onProgress, settings.fit ? SOLVED : 0, 1));
}
