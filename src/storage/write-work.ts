// Writes what has changed in a document to the autosave's stores, in one transaction.
import type { IDBPDatabase, IDBPTransaction } from 'idb';
import { rigToJson } from '../formats/rig-json.ts';
import { attachmentsToWrite } from '../formats/snapshots.ts';
import type { Document } from '../model/document.ts';
import { changedPages, EMPTY_MAP } from '../model/weight-map.ts';
import { keysUnder, STORES, VERSION, type PageKey, type Schema, type Work } from './database.ts';

// Writing waits for the store after each piece of a file, and after this many map pages, to leave time for frames.
const PIECE_BYTES = 2 ** 21;
const PAGES_AT_ONCE = 128;

type Transaction = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

/** `stored` is the document that the stores already hold under this id, if any. */
export async function writeWork(
  db: IDBPDatabase<Schema>,
  work: Work,
  doc: Document,
  stored: Document | undefined,
): Promise<void> {
  const transaction = db.transaction(STORES, 'readwrite');
  const writer = new WorkWriter(transaction, work, doc);
  try {
    await writer.write(stored);
  } catch (error) {
    for (const request of writer.requests) request.catch(() => undefined);
    if (transaction.error) throw transaction.error;
    transaction.abort();
    throw error;
  }
  await Promise.all(writer.requests).catch((error: unknown) => Promise.reject(transaction.error ?? error));
}

class WorkWriter {
  /** Those that have not been waited for. */
  readonly requests: Promise<unknown>[];

  readonly #transaction: Transaction;
  readonly #work: Work;
  readonly #doc: Document;

  constructor(transaction: Transaction, work: Work, doc: Document) {
    this.#transaction = transaction;
    this.#work = work;
    this.#doc = doc;
    this.requests = [transaction.done];
  }

  async write(believed: Document | undefined): Promise<void> {
    const doc = this.#doc;
    // The user may have cleared the site's data since the last write.
    const isThere = (await this.#transaction.objectStore('sources').count(keysUnder(this.#work.id))) > 0;
    const stored = isThere ? believed : undefined;
    if (stored?.source !== doc.source) await this.#writeSource();
    await this.#writeAttachments(stored && attachmentsToWrite(stored));
    await this.#writePages(stored?.model.fileMaps === doc.model.fileMaps ? stored.maps : undefined);
    const attachments = [...attachmentsToWrite(doc)].map(([name, { data, buffers }]) => ({
      name,
      data,
      bufferCount: buffers.length,
    }));
    const record = {
      ...this.#work,
      version: VERSION,
      rig: rigToJson(doc.rig),
      maps: [...doc.maps.keys()],
      attachments,
    };
    this.requests.push(this.#transaction.objectStore('works').put(record));
  }

  async #writeSource(): Promise<void> {
    const { id } = this.#work;
    const sources = this.#transaction.objectStore('sources');
    await sources.delete(keysUnder(id));
    await putPieces(this.#doc.source, (bytes, piece) => sources.put(bytes, [id, piece]));
  }

  async #writeAttachments(stored: Document['attachments'] | undefined): Promise<void> {
    const { id } = this.#work;
    const attachments = attachmentsToWrite(this.#doc);
    const store = this.#transaction.objectStore('attachments');
    if (!stored) await store.delete(keysUnder(id));
    for (const [name, old] of stored ?? [])
      if (attachments.get(name) !== old) await store.delete(keysUnder(id, name));
    for (const [name, attachment] of attachments) {
      if (stored?.get(name) === attachment) continue;
      for (const [i, buffer] of attachment.buffers.entries())
        await putPieces(buffer, (bytes, piece) => store.put(bytes, [id, name, i, piece]));
    }
  }

  async #writePages(stored: Document['maps'] | undefined): Promise<void> {
    const { id } = this.#work;
    const { maps, model } = this.#doc;
    const { requests } = this;
    const pages = this.#transaction.objectStore('pages');
    if (!stored) requests.push(pages.delete(keysUnder(id)));
    for (const name of stored?.keys() ?? [])
      if (!maps.has(name)) requests.push(pages.delete(keysUnder(id, name)));
    for (const [name, map] of maps) {
      const imported = model.fileMaps.get(name) ?? EMPTY_MAP;
      for (const number of changedPages(stored?.get(name) ?? imported, map)) {
        const key: PageKey = [id, name, number];
        const page = map.get(number);
        requests.push(page === imported.get(number) ? pages.delete(key) : pages.put(page ?? null, key));
        if (requests.length % PAGES_AT_ONCE === 0) await requests.at(-1);
      }
    }
  }
}

/** Each piece is a copy, since a view would take the whole of its buffer along. */
async function putPieces(
  bytes: Uint8Array,
  put: (bytes: Uint8Array, piece: number) => Promise<unknown>,
): Promise<void> {
  for (let piece = 0; piece * PIECE_BYTES < bytes.length; piece++)
    await put(bytes.slice(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES), piece);
}
