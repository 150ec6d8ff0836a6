// Gives a document the pictures that its file was opened without.
import {
  missingTextures,
  suppliedTextures,
  supplyTextures,
  type Pictures,
} from '../formats/gltf/missing-textures.ts';
import { lastName } from '../formats/side-files.ts';
import type { Document } from '../model/document.ts';

/** Opens a self-contained GLB. */
export type ImportSource = (name: string, source: Uint8Array) => Promise<Document>;

/** Whether a notice says that the picture at `path` was not found, or could not be used. */
export const isNoticeOf = (notice: string, path: string): boolean =>
  notice.startsWith('The texture "') &&
  [lastName(path), encodeURI(lastName(path))].some((name) =>
    ['"', '/', '\\'].some((before) => notice.includes(`${before}${name}"`)),
  );

/** The vertices, bones and clips are those of `doc`, so all of its work still fits. */
export async function withTextures(
  doc: Document,
  pictures: Pictures,
  importSource: ImportSource,
): Promise<Document> {
  const { name, identity, fileMaps, firstFileMaps, savedState } = doc.model;
  const { model, source } = await importSource(name, supplyTextures(doc.source, pictures));
  const paths = [...pictures.keys()];
  const kept = doc.model.notices.filter((notice) => !paths.some((path) => isNoticeOf(notice, path)));
  const notices = [...new Set([...kept, ...model.notices])];
  return { ...doc, source, model: { ...model, identity, fileMaps, firstFileMaps, savedState, notices } };
}

/** A newer export, with those pictures that the artist supplied to `current` and that it lacks too. */
export async function withSuppliedTextures(
  incoming: Document,
  current: Document,
  importSource: ImportSource,
): Promise<Document> {
  const missing = missingTextures(incoming.source);
  if (missing.length === 0) return incoming;
  const pictures = new Map([...suppliedTextures(current.source)].filter(([path]) => missing.includes(path)));
  return pictures.size === 0 ? incoming : withTextures(incoming, pictures, importSource);
}
