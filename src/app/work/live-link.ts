// Reloads the open model when its file changes, as one step that can be undone.
import { batch, signal } from '@preact/signals';
import { compareFindings } from '../../checks/checks.ts';
import type { Finding } from '../../checks/finding.ts';
import { carryOver, paintedVertices, type CarriedOver } from '../../merge/carry-over.ts';
import type { Editor } from '../../editor/editor.ts';
import { asImported, type Document, type Model } from '../../model/document.ts';
import { listed } from '../../model/words.ts';
import { JobRunner } from '../../workers/runner.ts';
import type { Watched } from './watched.ts';
import type { Checks } from '../checks.ts';
import type { Messages } from '../messages.ts';

/** A file that cannot be read is taken to be half written until it has stayed that way for this many milliseconds. */
const PATIENCE = 5000;
/** Files are compared this many bytes at a time, so that a large one does not hold up the page. */
const COMPARED_AT_ONCE = 2 ** 20;

export type ReloadChoice = 'carry' | 'replace' | 'later';

/** Asked before a reload touches painted weights. */
export interface ReloadQuestion extends Omit<CarriedOver, 'doc'> {
  readonly painted: number;
  readonly answer: (choice: ReloadChoice) => void;
}

export class LiveLink {
  readonly status = signal<'off' | 'watching' | 'reading' | 'waiting'>('off');
  readonly question = signal<ReloadQuestion | undefined>(undefined);

  readonly #runner = new JobRunner();
  readonly #services: { editor: Editor; checks: Checks; messages: Messages };
  /** Each version of the model as its file had it, which tells what the artist has changed since. */
  readonly #opened = new WeakMap<Model, Document>();
  #watched: Watched | undefined;
  #unwatch: (() => void) | undefined;
  #attempt = new AbortController();
  #saved: Blob | undefined;

  constructor(services: { editor: Editor; checks: Checks; messages: Messages }) {
    this.#services = services;
  }

  /** In place of whatever was watched before. */
  follow(watched: Watched | undefined): void {
    this.#interrupt();
    this.#unwatch?.();
    this.#watched = watched;
    this.#unwatch = watched?.watch(() => void this.#reload());
    this.status.value = watched ? 'watching' : 'off';
  }

  noteOpened(doc: Document): void {
    this.#opened.set(doc.model, doc);
  }

  /** A watched file that turns into this one has been written by our own Save. */
  noteSaved(file: Blob): void {
    this.#saved = this.#watched && file;
  }

  #interrupt(): AbortSignal {
    this.#attempt.abort();
    this.question.value?.answer('later');
    this.#attempt = new AbortController();
    return this.#attempt.signal;
  }

  async #reload(): Promise<void> {
    const watched = this.#watched;
    const interrupted = this.#interrupt();
    if (!watched) return;
    try {
      this.status.value = 'reading';
      const incoming = (await this.#isOwnSave(watched))
        ? undefined
        : await this.#runner.load(await watched.origin(), { signal: interrupted });
      if (incoming) await this.#takeIn(incoming, interrupted);
    } catch (error) {
      if (interrupted.aborted) return;
      this.status.value = 'waiting';
      await new Promise((resolve) => setTimeout(resolve, PATIENCE));
      if (!interrupted.aborted) this.#services.messages.fail(error);
    }
    if (!interrupted.aborted) this.status.value = 'watching';
  }

  async #isOwnSave(watched: Watched): Promise<boolean> {
    const saved = this.#saved;
    if (!saved) return false;
    const twin = (await watched.contents()).find(({ size }) => size === saved.size);
    return twin !== undefined && sameBytes(twin, saved);
  }

  async #takeIn(incoming: Document, interrupted: AbortSignal): Promise<void> {
    const { editor, checks, messages } = this.#services;
    const [{ reload }, before] = await Promise.all([import('../../merge/reload.ts'), checks.settled()]);
    if (interrupted.aborted) return;
    const current = editor.doc.value;
    const opened = this.#opened.get(current.model) ?? asImported(current);
    const { doc: plain, dropped } = reload(current, opened, incoming);
    const painted = paintedVertices(current, opened.maps);
    const carried = painted.length > 0 ? carryOver(current, painted, plain) : undefined;
    const choice = carried ? await this.#ask(painted.length, carried) : 'replace';
    if (interrupted.aborted) return;
    if (choice === 'later')
      return messages.offer(`${incoming.model.name} has changed on disk.`, {
        label: 'Reload',
        run: () => void this.#reload(),
      });
    // A stroke that was still being laid must be carried too.
    if (editor.doc.value !== current) return this.#takeIn(incoming, interrupted);

    const doc = choice === 'carry' ? carried!.doc : plain;
    this.noteOpened(incoming);
    batch(() => {
      editor.apply('Reload', () => doc);
      if (choice === 'replace' && doc.rig === incoming.rig && doc.clips === incoming.clips)
        editor.markSaved(doc);
    });
    messages.clear();
    for (const notice of doc.model.notices) messages.tell(notice);
    if (dropped.length > 0)
      messages.offer(`The new model has no place for ${listed(dropped)}.`, {
        label: 'Undo the reload',
        run: () =>
          editor.doc.value === doc
            ? editor.undo()
            : messages.tell('You have edited since. Undo goes back through those edits to the reload.'),
      });
    this.status.value = 'watching';
    this.#compare(doc.model.name, before, await checks.settled());
  }

  async #ask(painted: number, { unmatched, orphans }: CarriedOver): Promise<ReloadChoice> {
    const choice = await new Promise<ReloadChoice>(
      (answer) => (this.question.value = { painted, unmatched, orphans, answer }),
    );
    this.question.value = undefined;
    return choice;
  }

  #compare(
    name: string,
    before: readonly Finding[] | undefined,
    after: readonly Finding[] | undefined,
  ): void {
    const comparison = compareFindings(before ?? [], after ?? []);
    const lists = { Fixed: comparison.fixed, Remaining: comparison.remaining, New: comparison.added };
    const sentences = Object.entries(lists).flatMap(([label, titles]) =>
      titles.length > 0 ? [`${label}: ${listed(titles, 4)}.`] : [],
    );
    this.#services.checks.comparison.value = comparison;
    this.#services.messages.tell([`Reloaded ${name}.`, ...sentences].join(' '));
  }
}

/** For two files of one size. */
async function sameBytes(a: Blob, b: Blob): Promise<boolean> {
  for (let start = 0; start < a.size; start += COMPARED_AT_ONCE) {
    const read = async (file: Blob): Promise<Uint8Array> =>
      new Uint8Array(await file.slice(start, start + COMPARED_AT_ONCE).arrayBuffer());
    const bytesOfA = await read(a);
    const bytesOfB = await read(b);
    if (!bytesOfA.every((byte, i) => byte === bytesOfB[i])) return false;
  }
  return true;
}
