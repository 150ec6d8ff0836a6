// Adds the clips of other files to the open character, and keeps those files so that their mapping can be corrected.
import { computed, signal, type ReadonlySignal } from '@preact/signals';
import type { Editor } from '../../editor/editor.ts';
import type { AddedClips, ClipFile } from '../../jobs/add-clips.ts';
import { mapClips, type Corrections } from '../../merge/clips/mapping.ts';
import { describeOutcomes } from '../../merge/clips/outcome.ts';
import { clipsOf } from '../../model/clips.ts';
import { sameCharacter, type Document, type Model } from '../../model/document.ts';
import { counted } from '../../model/words.ts';
import type { JobQueue } from '../job-queue.ts';
import type { Messages } from '../messages.ts';

/** A clip no longer than this, in seconds, is a single pose. */
const STILL = 0.25;

interface Services {
  readonly editor: Editor;
  readonly messages: Messages;
  readonly jobs: JobQueue;
}

export class ClipFiles {
  /** The files of the last drop, while their character is open. */
  readonly latest: ReadonlySignal<readonly ClipFile[]>;
  /** The one whose mapping is on show. */
  readonly reviewed = signal<ClipFile | undefined>(undefined);

  readonly #services: Services;
  readonly #kept = signal<{ model?: Model; files: readonly ClipFile[] }>({ files: [] });

  constructor(services: Services) {
    this.#services = services;
    this.latest = computed(() => {
      const { model, files } = this.#kept.value;
      return sameCharacter(model, services.editor.committed.value.model) ? files : [];
    });
  }

  /** As one step. Where they may be meant as characters in their own right, `openInstead` is given, and the artist is asked first. */
  async take(libraries: readonly Document[], openInstead?: () => void): Promise<void> {
    const { editor } = this.#services;
    if (openInstead) {
      const choice = await this.#askWhichIsMeant(libraries);
      if (choice === 'Open it') openInstead();
      if (choice !== 'Add its clips') return;
    }
    const files = libraries.map((file) => ({ file }));
    const doc = editor.doc.value;
    this.#kept.value = { model: doc.model, files: files.filter(({ file }) => file.clips.length > 0) };
    const [first] = this.latest.value;
    if (files.length === 1 && first && mapClips(doc, first.file).fault) this.reviewed.value = first;
    else await this.#add('Add clips', files);
  }

  /** Adds a file's clips with another mapping, in place of any that it added before. */
  async correct(entry: ClipFile, corrections: Corrections): Promise<void> {
    this.reviewed.value = undefined;
    const label = entry.replacing?.length ? 'Correct the mapping' : 'Add clips';
    await this.#add(label, [{ ...entry, corrections }]);
  }

  #add(label: string, files: readonly ClipFile[]): Promise<void> {
    const { jobs, editor } = this.#services;
    const before = editor.playhead.source.value;
    const watched = typeof before === 'number' ? clipsOf(editor.doc.value)[before].name : undefined;
    return jobs.edit({
      label,
      name: 'addClips',
      settings: () => ({ files }),
      onDone: ({ results }) => {
        this.#remember(files, results);
        this.#show(
          results.flatMap((result) => (typeof result === 'string' ? [] : result.added)),
          watched,
        );
        this.#report(files, results);
      },
    });
  }

  #remember(files: readonly ClipFile[], results: AddedClips['results']): void {
    const { model, files: kept } = this.#kept.value;
    const updated = kept.map((entry) => {
      const i = files.findIndex(({ file }) => file === entry.file);
      const result = results[i];
      // Undo may bring back the clips of any earlier try.
      const replacing = typeof result === 'object' && [
        ...new Set([...(entry.replacing ?? []), ...result.added, ...result.repeated]),
      ];
      return replacing ? { ...files[i], replacing } : entry;
    });
    this.#kept.value = { model, files: updated };
  }

  /** Plays the first that moves, unless the clip on show has just been replaced. */
  #show(added: readonly string[], watched: string | undefined): void {
    const { playhead, doc } = this.#services.editor;
    if (added.length === 0 || (watched !== undefined && added.includes(watched))) return;
    const { clips } = doc.value;
    const moving = clips.findIndex(({ name, start, end }) => added.includes(name) && end - start > STILL);
    playhead.choose(moving >= 0 ? moving : clips.findIndex(({ name }) => name === added[0]));
    playhead.play(true);
  }

  #report(files: readonly ClipFile[], results: AddedClips['results']): void {
    const { editor, messages } = this.#services;
    messages.failAll(results.filter((result) => typeof result === 'string'));
    const outcomes = results.filter((result) => typeof result !== 'string');
    if (outcomes.length === 0) return;
    const text = describeOutcomes(editor.doc.value.model.name, outcomes);
    const doubtful = results.findIndex(
      (result) =>
        typeof result !== 'string' &&
        result.added.length > 0 &&
        (result.method !== 'copy' || result.unmatched.length > 0),
    );
    if (doubtful < 0) return messages.tell(text);
    const run = (): void => {
      this.reviewed.value = this.latest.value.find(({ file }) => file === files[doubtful].file);
    };
    messages.offer(text, { label: 'Show the mapping', run });
  }

  #askWhichIsMeant(libraries: readonly Document[]): Promise<'Add its clips' | 'Open it' | undefined> {
    const { editor, messages } = this.#services;
    const { model, clips } = libraries.find((library) => library.model.vertexCount > 0)!;
    const open = editor.doc.value.model.name;
    return messages.ask(
      'Open it, or add its clips?',
      `${model.name} is a whole character, and its ${counted(clips.length, 'clip')} would also fit the bones of ${open}.`,
      ['Add its clips', 'Open it'],
    );
  }
}
