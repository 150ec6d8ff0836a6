import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';
import type { EngineSettings, FittedWeights } from '../weights/engine-weights.ts';

/** The weights that an export with these settings would fit. */
export const run = (
  doc: Document,
  settings: EngineSettings,
  onProgress: OnProgress,
): FittedWeights | undefined => withFit(doc, settings, onProgress).fitted;
