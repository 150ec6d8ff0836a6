import { findDifferences, type DifferenceSettings } from '../checks/search/between-panes.ts';
import type { WorstSpot } from '../checks/search/search.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import { withPaneFit } from '../solvers/fit/engine-fit.ts';

export function run(doc: Document, settings: DifferenceSettings, onProgress?: OnProgress): WorstSpot[] {
  const [first, second] = settings.panes.map((pane) => withPaneFit(pane.doc, pane));
  return findDifferences(doc, { ...settings, panes: [first, second] }, onProgress);
}
