// The file that a piece of work stands on, as it was before any edit.
import { derived } from '../../model/derived.ts';
import { asImported, type Document } from '../../model/document.ts';
import { DEFAULT_RIG } from '../../model/rig.ts';
import type { Version } from '../../model/version.ts';

/** Kept by the file's maps, which stay the same through every edit but a reload. */
const files = new WeakMap<object, Document>();

/** Says that `work` stands on `file`. The first word on it counts. */
export function noteOpened(work: Document, file: Document): void {
  if (!files.has(work.model.fileMaps)) files.set(work.model.fileMaps, file);
}

/** The autosave keeps the model but not the project that it came in, so recovered work may have only the model. */
export const openedVersion = ({ model }: Document): Version =>
  files.get(model.fileMaps) ?? importedVersion(model.fileMaps);

export function asOpened(work: Document): Document {
  const file = files.get(work.model.fileMaps) ?? asImported(work);
  return { ...file, model: work.model };
}

const importedVersion = derived((maps: Document['maps']): Version => ({ maps, rig: DEFAULT_RIG }));
