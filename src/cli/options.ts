// What the commands share.
import { extname } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { readRigFile } from '../formats/rig-file.ts';
import { runJob } from '../jobs/jobs.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { STATES } from '../model/rig.ts';
import { ENGINE_NAMES } from '../weights/engines.ts';
import { openPath, readInput } from './files.ts';

export const stateOption = (): Option =>
  new Option('--state <state>', 'the weight state (default: the one saved with the rig, or b)').choices(
    STATES,
  );

export const engineOption = (description: string): Option =>
  new Option('--engine <name>', description).choices(ENGINE_NAMES);

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export const wholeNumber =
  (min: number, max = Infinity) =>
  (text: string): number => {
    const value = parseNumber(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(
      `It must be a whole number from ${min}${max < Infinity ? ` to ${max}` : ' up'}.`,
    );
  };

/** The output's extension, in lower case, which must be one of `allowed`. */
export function outputKind(path: string, allowed: readonly string[]): string {
  const kind = extname(path).toLowerCase();
  if (!allowed.includes(kind))
    throw new InputError(`Cannot write ${path}: --out must end in ${allowed.join(' or ')}.`);
  return kind;
}

export const rigOption = (): Option =>
  new Option('--rig <path>', "a rig file to use in place of the model's own rig");

export const weightsOption = (): Option =>
  new Option('--weights <path>', "a weights file to use in place of the model's own weights");

/** Opens a model, with the rig and the weights from their files if those are given, and prints its notices. */
export async function openModel(path: string, rigPath?: string, weightsPath?: string): Promise<Document> {
  const doc = await openPath(path);
  for (const notice of doc.model.notices) printError(`Note: ${notice}`);
  const rigged =
    rigPath === undefined ? doc : { ...doc, rig: readRigFile(rigPath, await readInput(rigPath), doc) };
  return withWeights(rigged, weightsPath);
}

/** Says on standard error how each mesh got its weights. `about` follows "Note" and "Warning". */
export async function withWeights(doc: Document, path: string | undefined, about = ''): Promise<Document> {
  if (path === undefined) return doc;
  const file = new Blob([(await readInput(path)) as BlobPart]);
  const applied = await runJob('applyWeights', doc, { name: path, file });
  printError(`Note${about}: ${applied.summary}`);
  for (const { text } of applied.shortfalls) printError(`Warning${about}: ${text}`);
  return applied.doc;
}

/** Names from a file must not reach the terminal as control codes. */
export const printable = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, '\ufffd');

export const printError = (text: string): void => console.error(printable(text));
