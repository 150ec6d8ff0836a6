import { findDifferences, type DifferenceSettings } from '../checks/search/between-panes.ts';
import type { WorstSpot } from '../checks/search/search.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';
import { engineSettingsOf, type Pane } from '../weights/pane.ts';

const fitted = (pane: Pane): Pane =>
  pane.engine ? { ...pane, engine: withFit(pane.doc, engineSettingsOf(pane)) } : pane;

export function run(doc: Document, settings: DifferenceSettings, onProgress?: OnProgress): WorstSpot[] {
  const [first, second] = settings.panes;
  return findDifferences(doc, { ...settings, panes: [fitted(first), fitted(second)] }, onProgress);
}
