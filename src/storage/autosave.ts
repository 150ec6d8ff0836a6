import { signal } from '@preact/signals-core';
import { sameCharacter, type Document, type Model } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import { claim, claimedIds, type Release } from './claims.ts';
import type { LinkRecord, Work } from './database.ts';
import type { ImportSource, Recovered } from './read-work.ts';
import { readSetting, writeSetting } from './settings.ts';
import { WorkStore } from './work-store.ts';

export type AutosaveStatus = { kind: 'kept' | 'writing' } | { kind: 'failed'; cause: string };

export interface Pending {
  readonly doc: Document;
  readonly unsaved: boolean;
  readonly place: unknown;
  readonly link?: LinkRecord;
  /** Whether to keep it as edited work even though it is saved. */
  readonly isAtRisk?: boolean;
}

/** The work that this tab writes to. */
interface Slot {
  readonly id: string;
  readonly model: Model;
  readonly release?: Release;
  edited: boolean;
  stored?: Document;
}

/** Keeps the tab's open document in the store. Writes run one at a time, and only the latest that waits is made. */
export class Autosave {
  readonly status = signal<AutosaveStatus>({ kind: 'kept' });

  readonly #store: WorkStore;
  #slot: Slot | undefined;
  /** Work that has been read back, but that the artist may yet decline to open. */
  #recovered: Slot | undefined;
  #waiting: Pending | undefined;
  #queue = Promise.resolve();
  #askedToPersist = false;

  constructor(store = new WorkStore()) {
    this.#store = store;
  }

  keep(pending: Pending): void {
    this.#waiting = pending;
    if (this.status.peek().kind === 'kept') this.status.value = { kind: 'writing' };
    this.#queue = this.#queue.then(() => this.#writeWaiting());
  }

  /** Whether everything passed to `keep` has reached the store, once it has been tried. */
  async settled(): Promise<boolean> {
    // More may be passed during a write.
    let awaited: Promise<void> | undefined;
    while (awaited !== this.#queue) {
      awaited = this.#queue;
      await awaited;
    }
    return this.status.peek().kind !== 'failed';
  }

  /** Edited work, newest first, without this tab's own. */
  async recoverable(): Promise<(Work & { inUse: boolean })[]> {
    const [works, claimed] = await Promise.all([this.#store.list(), claimedIds()]);
    return works
      .filter(({ id, edited }) => edited && id !== this.#slot?.id)
      .map((work) => ({ ...work, inUse: claimed.has(work.id) }));
  }

  /** What this tab had open before it was reloaded, and the newest work that no tab has open. Clears away the unedited rest. */
  async findEarlier(): Promise<{ own?: Work; latest?: Work }> {
    const [works, claimed] = await Promise.all([this.#store.list(), claimedIds()]);
    const own = works.find(({ id }) => id === readSetting('sessionStorage', 'work'));
    const free = works.filter((work) => work !== own && !claimed.has(work.id));
    await Promise.all(free.filter(({ edited }) => !edited).map(({ id }) => this.#store.remove(id)));
    return { own, latest: free.find(({ edited }) => edited) };
  }

  /** Reads work back, to go on writing to it. If another tab has it, later writes go to a copy. */
  async recover(id: string, importSource: ImportSource): Promise<Recovered | undefined> {
    await this.#queue;
    this.#takeRecovered()?.release?.();
    const release = await claim(id);
    const found = await this.#store.read(id, importSource).catch((error: unknown) => {
      release?.();
      throw error;
    });
    if (!found) release?.();
    else if (release) {
      const { work, doc, migrated } = found;
      this.#recovered = {
        id,
        model: doc.model,
        release,
        edited: work.edited,
        stored: migrated ? undefined : doc,
      };
    }
    return found;
  }

  /** Lets go of work that was read back and then not opened. */
  decline(id: string): void {
    if (this.#recovered?.id === id) this.#takeRecovered()!.release?.();
  }

  discard(id: string): Promise<void> {
    return this.#store.remove(id);
  }

  async #writeWaiting(): Promise<void> {
    if (!this.#waiting) return;
    const { doc, unsaved, place, link, isAtRisk = false } = this.#waiting;
    this.#waiting = undefined;
    try {
      if (!sameCharacter(this.#slot?.model, doc.model)) this.#switchTo(await this.#slotFor(doc.model));
      const slot = this.#slot!;
      slot.edited ||= unsaved || isAtRisk;
      if (unsaved) this.#askToPersist();
      const work = {
        id: slot.id,
        name: doc.model.name,
        time: Date.now(),
        edited: slot.edited,
        unsaved,
        place,
        link,
      };
      await this.#store.write(work, doc, slot.stored);
      slot.stored = doc;
      this.status.value = { kind: this.#waiting ? 'writing' : 'kept' };
    } catch (error) {
      const full = error instanceof DOMException && error.name === 'QuotaExceededError';
      const cause = full
        ? "the browser's storage is full"
        : `the browser's storage is unavailable (${messageOf(error)})`;
      this.status.value = { kind: 'failed', cause };
    }
  }

  async #slotFor(model: Model): Promise<Slot> {
    const recovered = this.#takeRecovered();
    if (recovered?.model === model) return recovered;
    recovered?.release?.();
    const id = crypto.randomUUID();
    return { id, model, release: await claim(id), edited: false };
  }

  #takeRecovered(): Slot | undefined {
    const recovered = this.#recovered;
    this.#recovered = undefined;
    return recovered;
  }

  #switchTo(slot: Slot): void {
    const old = this.#slot;
    this.#slot = slot;
    writeSetting('sessionStorage', 'work', slot.id);
    old?.release?.();
    // A failure leaves it to be cleared away at the next start.
    if (old && !old.edited) this.#store.remove(old.id).catch(() => undefined);
  }

  #askToPersist(): void {
    if (!this.#askedToPersist) navigator.storage.persist().catch(() => undefined);
    this.#askedToPersist = true;
  }
}
