// What the live link knows, and the state that follows from it.
import type { ImportSource } from '../../merge/textures.ts';
import { fileVersionOf, type Document } from '../../model/document.ts';
import type { LinkRecord, ServedFile } from '../../storage/database.ts';
import type { LoadResult } from '../../workers/protocol.ts';
import type { RunOptions } from '../../workers/runner.ts';

/**
 * - `off`: no file is watched.
 * - `connected`: the work stands on the file as it is now.
 * - `reading`: the file may have changed, and is being compared with the work.
 * - `stale`: the file has changed, and the work has not taken that in.
 * - `waiting`: the file is missing, or cannot be read.
 * - `offline`: there is no way to look at the file.
 */
export type LinkState = 'off' | 'connected' | 'reading' | 'stale' | 'waiting' | 'offline';

/** A stamp is cheap to get, and changes whenever the contents may have. */
export type Look = { readonly stamp: string } | 'missing' | 'offline';

export interface Watched {
  /** Given for a file that can be found again after the page has been closed. */
  readonly served?: ServedFile;
  /** Never rejects. */
  look(): Promise<Look>;
  read(options: RunOptions): Promise<LoadResult>;
  readonly importSource: ImportSource;
}

/** How the last reading of the file ended. */
export interface Reading {
  readonly stamp: string;
  /** Undefined if it could not be read. */
  readonly version?: string;
}

/** What a document stands on. It is kept through every edit but a reload. */
const bases = new WeakMap<object, Omit<LinkRecord, 'twin'>>();
const twins = new WeakMap<Document, string>();

/** How a document stands to its watched file. It goes back and forth with undo, and the autosave keeps it. */
export function linkRecordOf(doc: Document): LinkRecord | undefined {
  const base = bases.get(fileVersionOf(doc.model));
  return base && { ...base, twin: twins.get(doc) };
}

export function setLinkRecord(doc: Document, { twin, ...base }: LinkRecord): void {
  bases.set(fileVersionOf(doc.model), base);
  if (twin === undefined) twins.delete(doc);
  else twins.set(doc, twin);
}

/** Whether this version of the file has nothing new for the document. */
export const standsOn = (doc: Document, version: string): boolean =>
  bases.get(fileVersionOf(doc.model))?.versions.includes(version) ?? false;

/** `look` is undefined until the first one is in. */
export function linkState(look: Look | undefined, reading: Reading | undefined, doc: Document): LinkState {
  if (look === 'offline') return 'offline';
  if (look === 'missing') return 'waiting';
  if (!look || look.stamp !== reading?.stamp) return 'reading';
  if (reading.version === undefined) return 'waiting';
  return standsOn(doc, reading.version) ? 'connected' : 'stale';
}
