// The other file that panes can show beside the open character.
import { computed, signal, type ReadonlySignal } from '@preact/signals';
import { countUnmatched, describeUnmatched, matchNames } from '../../checks/compare/match-names.ts';
import { watch } from '../../editor/watch.ts';
import { narrowTo } from '../../jobs/reads.ts';
import { carryMeshSettings } from '../../merge/mesh-settings.ts';
import { sameCharacter, type Document, type Model } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import type { OtherFile, VertexMatch } from '../../model/other-file.ts';
import { NO_MESH_SETTINGS } from '../../model/rig.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import type { Origin } from '../../workers/origin.ts';
import { JobRunner } from '../../workers/runner.ts';
import type { Messages } from '../messages.ts';

interface Matched {
  readonly file: Document;
  readonly vertices: VertexMatch & { readonly model: Model };
  readonly unmatched: { readonly own: number; readonly other: number };
}

export class ComparedFile {
  readonly other: ReadonlySignal<OtherFile | undefined>;
  /** Sentences on what only one of the two files has. */
  readonly unmatched: ReadonlySignal<readonly string[]>;
  readonly isReading = signal(false);

  readonly #working: ReadonlySignal<Document>;
  readonly #matched = signal<Matched | undefined>(undefined);
  readonly #runner = new JobRunner({ keepBelow: 0 });
  #running = new AbortController();

  /** `previewed` is the working document, with any preview laid over it. */
  constructor(working: ReadonlySignal<Document>, previewed: ReadonlySignal<Document>, messages: Messages) {
    this.#working = working;
    // Each of these holds still through painting and posing, and so does all that is worked out from them.
    const skeleton = computed(() => skeletonOf(previewed.value));
    const hiding = (['hiddenMeshes', 'isolatedMeshes', 'xrayMeshes'] as const).map((list) =>
      computed(() => working.value.rig[list]),
    );
    const file = computed(() => {
      const { file: doc, vertices } = this.#matched.value ?? {};
      if (!doc || !sameCharacter(vertices?.model, model.value)) return undefined;
      const hides = hiding.filter((list) => list.value.length > 0).length > 0;
      const settings = hides ? carryMeshSettings(working.peek(), doc.model, []) : NO_MESH_SETTINGS;
      return { ...doc, rig: { ...doc.rig, ...settings } };
    });
    const model = computed(() => working.value.model);
    this.other = computed(() => {
      if (!file.value || skeleton.value.bones.length === 0) return undefined;
      return follow(previewed.peek(), file.value, this.#matched.value!);
    });
    this.unmatched = computed(() =>
      this.other.value
        ? describeUnmatched(previewed.peek(), this.other.value, this.#matched.value!.unmatched)
        : [],
    );
    watch(
      () => model.value,
      () => {
        const matched = this.#matched.value;
        if (!matched || !sameCharacter(matched.vertices.model, model.value)) return this.close();
        this.#match(matched.file, this.#restart()).catch((error: unknown) => {
          this.close();
          messages.fail(error);
        });
      },
    );
  }

  /** Returns whether the file can now be shown. A file that cannot be compared leaves the one before it in place. */
  async open(origin: Origin): Promise<boolean> {
    const cancelled = this.#restart();
    this.isReading.value = true;
    try {
      const file = await this.#runner.load(origin, { signal: cancelled });
      await this.#match({ ...file, source: new Uint8Array(), snapshots: [] }, cancelled);
    } catch (error) {
      if (!cancelled.aborted) throw error;
    } finally {
      if (!cancelled.aborted) this.isReading.value = false;
    }
    return !cancelled.aborted;
  }

  close(): void {
    this.#restart();
    this.#matched.value = undefined;
  }

  #restart(): AbortSignal {
    this.#running.abort();
    this.#running = new AbortController();
    this.isReading.value = false;
    return this.#running.signal;
  }

  async #match(file: Document, cancelled: AbortSignal): Promise<void> {
    const doc = this.#working.peek();
    try {
      const settings = { file: narrowTo('weights', file) };
      const match = await this.#runner.run('matchFile', doc, settings, { signal: cancelled });
      const unmatched = { own: countUnmatched(match.toOther), other: countUnmatched(match.toOwn) };
      this.#matched.value = { file, vertices: { ...match, model: doc.model }, unmatched };
    } catch (error) {
      if (!cancelled.aborted) throw error;
    }
  }
}

/** Undefined if a reload has left the two with nothing in common, which matching them again will report. */
function follow(doc: Document, file: Document, { vertices }: Matched): OtherFile | undefined {
  try {
    return { ...matchNames(doc, file), vertices };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
