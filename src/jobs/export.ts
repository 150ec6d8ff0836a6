import { exportGlb, type Exported, type ExportSettings } from '../formats/export.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';

export interface ExportedFile extends Pick<Exported, 'losses'> {
  readonly file: Blob;
}

export function run(doc: Document, settings: ExportSettings, onProgress: OnProgress): ExportedFile {
  const { bytes, losses } = exportGlb(doc, settings, onProgress);
  return { file: new Blob([bytes as BlobPart]), losses };
}
