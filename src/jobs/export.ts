import { exportGlb, type Exported, type ExportSettings } from '../formats/export.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';

export interface ExportedFile extends Omit<Exported, 'bytes'> {
  readonly file: Blob;
}

export function run(doc: Document, settings: ExportSettings, onProgress: OnProgress): ExportedFile {
  const { bytes, ...report } = exportGlb(doc, settings, onProgress);
  return { file: new Blob([bytes as BlobPart]), ...report };
}
