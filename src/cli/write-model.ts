// How a command writes the model that it has made.
import { Option } from 'commander';
import type { ExportedFile } from '../jobs/export.ts';
import { runJob, type SettingsOf } from '../jobs/jobs.ts';
import type { Document } from '../model/document.ts';
import { describeFigures } from '../solvers/fit/report.ts';
import { writeWhole } from './files.ts';
import { outputKind, printError } from './options.ts';

export const MODEL_KINDS = ['.glb', '.vrm'];

export interface ModelOutput {
  readonly out: string;
  readonly allowLoss?: boolean;
}

export const allowLossOption = (): Option => new Option('--allow-loss', 'export even what glTF cannot hold');

/** Prints any warnings. If glTF cannot hold all of it, and that is not allowed, nothing is written and the command fails. */
export async function writeModel(
  doc: Document,
  settings: SettingsOf<'export'>,
  output: ModelOutput,
): Promise<void> {
  return writeExported(doc.model.name, await runJob('export', doc, settings), output);
}

/** The same for an export that has been made. `name` is the model's. */
export async function writeExported(
  name: string,
  { file, losses, warnings, isVrm, figures, canFit }: ExportedFile,
  { out, allowLoss }: ModelOutput,
): Promise<void> {
  if (figures) console.log(describeFigures(figures));
  for (const warning of warnings) printError(`Warning: ${warning}`);
  if (outputKind(out, MODEL_KINDS) === '.vrm' && !isVrm)
    printError(`Warning: ${name} is not a VRM, so ${out} is a plain GLB, which VRM programs refuse.`);
  if (losses.length > 0) printError(`glTF cannot hold all of this. ${losses.join(' ')}`);
  if (losses.length === 0 || allowLoss) return writeBlob(out, file);
  printError('Nothing was written. Add --allow-loss to accept that.');
  if (canFit) printError('`sinew export --fit` writes the nearest weights that glTF can hold.');
  process.exitCode = 1;
}

export const writeBlob = async (path: string, blob: Blob): Promise<void> =>
  writeWhole(path, [new Uint8Array(await blob.arrayBuffer())]);
