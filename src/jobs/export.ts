import { exportGlb, type Exported, type ExportSettings } from '../formats/export.ts';
import { exportFbx } from '../formats/fbx/out/export.ts';
import type { Document } from '../model/document.ts';
import { progressBetween, type OnProgress } from '../model/progress.ts';
import { measureEngineFit, withFit } from '../solvers/fit/engine-fit.ts';
import type { FitFigures } from '../solvers/fit/errors.ts';

/** With a fit, the progress at which it is solved, and at which it is measured. Writing takes the rest. */
const SOLVED = 0.5;
const MEASURED = 0.8;

export interface ExportJobSettings extends ExportSettings {
  /** Writes into the FBX that the document came from, in place of making a GLB. */
  readonly asFbx?: boolean;
}

export interface ExportedFile extends Omit<Exported, 'bytes'> {
  readonly file: Blob;
  /** Absent unless a fit changed some vertex. */
  readonly figures?: FitFigures;
}

/** What any kind of export has to say of its file. */
export type WrittenFile = Pick<ExportedFile, 'file' | 'losses' | 'warnings'> & Partial<ExportedFile>;

export function run(doc: Document, settings: ExportJobSettings, onProgress: OnProgress): ExportedFile {
  const fitted = withFit(doc, settings, progressBetween(onProgress, 0, SOLVED));
  const figures = measureEngineFit(doc, fitted, progressBetween(onProgress, SOLVED, MEASURED));
  const write = settings.asFbx ? exportFbx : exportGlb;
  const { bytes, ...report } = write(doc, fitted, progressBetween(onProgress, figures ? MEASURED : 0, 1));
  return { file: new Blob([bytes as BlobPart]), figures, ...report };
}
