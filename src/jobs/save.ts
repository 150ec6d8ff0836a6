import { saveProject } from '../formats/project.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';

/** Files are given as blobs, which the page can download without ever copying their bytes. */
export const run = (doc: Document, _settings: undefined, onProgress: OnProgress): Blob =>
  new Blob([saveProject(doc, onProgress) as BlobPart]);
