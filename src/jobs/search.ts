import { searchPoses, type SearchSettings, type SearchResult } from '../checks/search/search.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';

export const run = (doc: Document, settings: SearchSettings, onProgress?: OnProgress): SearchResult =>
  searchPoses(doc, withFit(doc, settings), onProgress);
