import type { IDBPDatabase } from 'idb';
import type { Document } from '../model/document.ts';
import { keysUnder, openDatabase, STORES, type Schema, type Work } from './database.ts';
import { readWork, type ImportSource, type Recovered } from './read-work.ts';
import { writeWork } from './write-work.ts';

/** The autosaves of all tabs. It opens the database when that is first needed. */
export class WorkStore {
  #opening: Promise<IDBPDatabase<Schema>> | undefined;

  /** Newest first. */
  async list(): Promise<Work[]> {
    const works = await (await this.#open()).getAll('works');
    return works.sort((a, b) => b.time - a.time);
  }

  /** `stored` is the document that the store already holds under this id, if any. */
  async write(work: Work, doc: Document, stored: Document | undefined): Promise<void> {
    await writeWork(await this.#open(), work, doc, stored);
  }

  async read(id: string, importSource: ImportSource): Promise<Recovered | undefined> {
    return readWork(await this.#open(), id, importSource);
  }

  async remove(id: string): Promise<void> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    const requests = STORES.map((store) =>
      transaction.objectStore(store).delete(store === 'works' ? id : keysUnder(id)),
    );
    await Promise.all([...requests, transaction.done]);
  }

  /** After a failure, the next call tries again. */
  async #open(): Promise<IDBPDatabase<Schema>> {
    const forget = (): void => {
      this.#opening = undefined;
    };
    this.#opening ??= openDatabase(forget);
    this.#opening.catch(forget);
    return this.#opening;
  }
}
