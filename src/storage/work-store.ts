// Autosaves in IndexedDB. docs/project-format.md describes the stores.
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { rigFromJson, rigToJson } from '../formats/rig-json.ts';
import type { Document } from '../model/document.ts';
import { changedPages, EMPTY_MAP, type MapPage } from '../model/weight-map.ts';

const VERSION = 1;
/** Writing waits for the store after each piece of a source, and after this many pages, which gives the page a turn. */
const PIECE_BYTES = 2 ** 21;
const PAGES_AT_ONCE = 128;

export interface Work {
  readonly id: string;
  /** The model's file name. */
  readonly name: string;
  /** When it was last written, in milliseconds since 1970. */
  readonly time: number;
  /** Whether it has ever been edited, and whether it has since it was last saved to a file. */
  readonly edited: boolean;
  readonly unsaved: boolean;
  /** Where the artist was: camera, pose, selection. */
  readonly place: unknown;
}

type PageKey = [id: string, map: string, page: number];

interface Schema extends DBSchema {
  works: { key: string; value: Work & { rig: object; maps: string[] } };
  sources: { key: [id: string, piece: number]; value: Uint8Array };
  /** The pages that differ from the import of the source. Null is a page that was emptied. */
  pages: { key: PageKey; value: MapPage | null };
}

const STORES = ['works', 'sources', 'pages'] as const;

/** All keys that start with `prefix`. An array sorts after every string and number. */
const keysUnder = (...prefix: string[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

export class WorkStore {
  #opening: Promise<IDBPDatabase<Schema>> | undefined;

  /** Newest first. */
  async list(): Promise<Work[]> {
    return (await (await this.#open()).getAll('works')).sort((a, b) => b.time - a.time);
  }

  /** One transaction. `stored` is the document that the store already holds under this id, if any. */
  async write(work: Work, doc: Document, stored: Document | undefined): Promise<void> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    const [works, sources, pages] = [
      transaction.objectStore('works'),
      transaction.objectStore('sources'),
      transaction.objectStore('pages'),
    ];
    const requests: Promise<unknown>[] = [transaction.done];
    try {
      // The user may have cleared the site's data since the last write.
      if (stored && (await sources.count(keysUnder(work.id))) === 0) stored = undefined;
      if (stored && stored.model.fileMaps !== doc.model.fileMaps) {
        requests.push(pages.delete(keysUnder(work.id)));
        stored = undefined;
      }
      const { source } = doc;
      if (stored?.source !== source) {
        await sources.delete(keysUnder(work.id));
        // Copies, since a view would take the whole of its buffer along.
        for (let piece = 0; piece * PIECE_BYTES < source.length; piece++)
          await sources.put(source.slice(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES), [work.id, piece]);
      }
      for (const name of stored?.maps.keys() ?? []) {
        if (!doc.maps.has(name)) requests.push(pages.delete(keysUnder(work.id, name)));
      }
      for (const [name, map] of doc.maps) {
        const imported = doc.model.fileMaps.get(name) ?? EMPTY_MAP;
        for (const number of changedPages(stored?.maps.get(name) ?? imported, map)) {
          const [key, page]: [PageKey, MapPage | undefined] = [[work.id, name, number], map.get(number)];
          requests.push(page === imported.get(number) ? pages.delete(key) : pages.put(page ?? null, key));
          if (requests.length % PAGES_AT_ONCE === 0) await requests.at(-1);
        }
      }
      requests.push(works.put({ ...work, rig: rigToJson(doc.rig), maps: [...doc.maps.keys()] }));
    } catch (error) {
      for (const request of requests) request.catch(() => undefined);
      if (transaction.error) throw transaction.error;
      transaction.abort();
      throw error;
    }
    await Promise.all(requests).catch((error: unknown) => Promise.reject(transaction.error ?? error));
  }

  /** `importSource` turns the stored bytes back into a model. */
  async read(
    id: string,
    importSource: (name: string, file: Blob) => Promise<Document>,
  ): Promise<{ work: Work; doc: Document } | undefined> {
    const transaction = (await this.#open()).transaction(STORES);
    const [work, pieces, keys, pages] = await Promise.all([
      transaction.objectStore('works').get(id),
      transaction.objectStore('sources').getAll(keysUnder(id)),
      transaction.objectStore('pages').getAllKeys(keysUnder(id)),
      transaction.objectStore('pages').getAll(keysUnder(id)),
    ]);
    if (!work || pieces.length === 0) return undefined;
    const imported = await importSource(work.name, new Blob(pieces as BlobPart[]));
    const { model } = imported;
    const maps = new Map(work.maps.map((name) => [name, new Map(model.fileMaps.get(name))]));
    keys.forEach(([, name, number], i) => {
      const page = pages[i];
      if (page) maps.get(name)?.set(number, page);
      else maps.get(name)?.delete(number);
    });
    return { work, doc: { ...imported, maps, rig: rigFromJson(work.rig, imported) } };
  }

  async remove(id: string): Promise<void> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    await Promise.all([
      transaction.objectStore('works').delete(id),
      transaction.objectStore('sources').delete(keysUnder(id)),
      transaction.objectStore('pages').delete(keysUnder(id)),
      transaction.done,
    ]);
  }

  /** After a failure, the next call tries again. */
  async #open(): Promise<IDBPDatabase<Schema>> {
    const forget = (): void => (this.#opening = undefined);
    this.#opening ??= openDB<Schema>('sinew', VERSION, {
      upgrade(db) {
        db.createObjectStore('works', { keyPath: 'id' });
        db.createObjectStore('sources');
        db.createObjectStore('pages');
      },
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
    this.#opening.catch(forget);
    return this.#opening;
  }
}
