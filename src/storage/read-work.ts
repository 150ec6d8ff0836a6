// Reads a document back from the autosave's stores.
import type { IDBPDatabase } from 'idb';
import { migrateMaps } from '../formats/format-1.ts';
import { rigFromJson } from '../formats/rig-json.ts';
import { withSnapshotsRead } from '../formats/snapshots.ts';
import type { Attachment, Document } from '../model/document.ts';
import { readPath } from '../model/field-path.ts';
import { EMPTY_MAP, withPages, type MapPage, type MapPatch } from '../model/weight-map.ts';
import { keysUnder, STORES, type Schema, type Work, type WorkRecord } from './database.ts';

/** Turns the stored bytes of a source back into a document. */
export type ImportSource = (name: string, file: Blob) => Promise<Document>;

export interface Recovered {
  readonly work: Work;
  readonly doc: Document;
  /** Whether the stores still hold it in an older form, so that the next write must be a whole one. */
  readonly migrated: boolean;
}

export async function readWork(
  db: IDBPDatabase<Schema>,
  id: string,
  importSource: ImportSource,
): Promise<Recovered | undefined> {
  const transaction = db.transaction(STORES);
  const [record, sourcePieces, pageKeys, pages, pieceKeys, pieces] = await Promise.all([
    transaction.objectStore('works').get(id),
    transaction.objectStore('sources').getAll(keysUnder(id)),
    transaction.objectStore('pages').getAllKeys(keysUnder(id)),
    transaction.objectStore('pages').getAll(keysUnder(id)),
    transaction.objectStore('attachments').getAllKeys(keysUnder(id)),
    transaction.objectStore('attachments').getAll(keysUnder(id)),
  ]);
  if (!record || sourcePieces.length === 0) return undefined;
  const source = await importSource(record.name, blobOf(sourcePieces));
  const imported = { ...source, rig: rigFromJson(record.rig, source) };
  const patches = new Map(record.maps.map((name) => [name, new Map<number, MapPage | null>()]));
  pageKeys.forEach(([, name, number], i) => patches.get(name)?.set(number, pages[i]));
  if (record.version === undefined) return migrateWork(record, imported, patches, importSource);

  const { fileMaps } = imported.model;
  const maps = new Map(
    [...patches].map(([name, patch]) => [name, withPages(fileMaps.get(name) ?? EMPTY_MAP, patch)]),
  );
  const attachments = new Map<string, Attachment>();
  for (const { name, data, bufferCount } of record.attachments ?? []) {
    const buffers: Uint8Array[] = [];
    for (let buffer = 0; buffer < bufferCount; buffer++) {
      const own = pieces.filter((_, i) => pieceKeys[i][1] === name && pieceKeys[i][2] === buffer);
      buffers.push(new Uint8Array(await blobOf(own).arrayBuffer()));
    }
    attachments.set(name, { data, buffers });
  }
  return { work: record, doc: withSnapshotsRead({ ...imported, maps, attachments }), migrated: false };
}

const blobOf = (pieces: Uint8Array[]): Blob => new Blob(pieces as BlobPart[]);

async function migrateWork(
  record: WorkRecord,
  imported: Document,
  patches: ReadonlyMap<string, MapPatch>,
  importSource: ImportSource,
): Promise<Recovered> {
  const { doc, renumbering } = await migrateMaps(imported, { patches, overFile: true }, (source) =>
    importSource(record.name, blobOf([source])),
  );
  const probed = readPath(record.place, 'vertex');
  const place =
    renumbering && typeof probed === 'number'
      ? { ...(record.place as object), vertex: renumbering[probed] }
      : record.place;
  return { work: { ...record, place }, doc, migrated: true };
}
