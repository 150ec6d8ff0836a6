// The jobs that the artist asks for. They run one at a time, each on the document as the one before has left it.
import { computed, signal, type ReadonlySignal, type Signal } from '@preact/signals';
import type { Editor } from '../editor/editor.ts';
import { JOBS, type EditJobName, type JobName, type ResultOf, type SettingsOf } from '../jobs/jobs.ts';
import { mergeResult } from '../jobs/late-result.ts';
import { sameCharacter, type Document } from '../model/document.ts';
import { InputError, messageOf } from '../model/input-error.ts';
import type { JobRunner } from '../workers/runner.ts';
import type { Messages } from './messages.ts';

/** A job shows nothing for this many milliseconds, so that a quick one does not flash. */
const QUIET_TIME = 400;

/** A job that is running, or waiting its turn. */
export interface QueuedJob {
  readonly label: string;
  /** From 0 to 1. */
  readonly fraction: Signal<number>;
  readonly isWaiting: Signal<boolean>;
  /** Whether it has lasted long enough for its progress to be shown. */
  readonly isSlow: Signal<boolean>;
  /** Whether a dialog shows its progress, in place of a toast. */
  readonly inDialog: boolean;
  readonly cancel: () => void;
}

export interface FileJob<Name extends JobName> {
  /** Such as "Save". */
  readonly label: string;
  readonly name: Name;
  readonly settings: SettingsOf<Name>;
  /** Given by a dialog, which then shows the progress and cancels through this. */
  readonly signal?: AbortSignal;
  /** Called as its turn comes, with the document that the file will hold. */
  readonly onStart?: (doc: Document) => void;
}

export interface EditJob<Name extends EditJobName> {
  /** It also names the step of history. */
  readonly label: string;
  readonly name: Name;
  /** Called with the document that the job starts from. It may throw an `InputError`. */
  readonly settings: (doc: Document) => SettingsOf<Name>;
  /** Called once the result is in the document. */
  readonly onDone: (result: ResultOf<Name>, changedAnything: boolean) => void;
}

type Run = <Name extends JobName>(
  name: Name,
  doc: Document,
  settings: SettingsOf<Name>,
) => Promise<ResultOf<Name>>;

export class JobQueue {
  /** The jobs whose progress is on show, the running one first. */
  readonly shown: ReadonlySignal<readonly QueuedJob[]>;

  readonly #editor: Editor;
  readonly #messages: Messages;
  readonly #runner: Pick<JobRunner, 'run'>;
  readonly #jobs = signal<readonly QueuedJob[]>([]);
  #last: Promise<unknown> = Promise.resolve();

  constructor(editor: Editor, messages: Messages, runner: Pick<JobRunner, 'run'>) {
    this.#editor = editor;
    this.#messages = messages;
    this.#runner = runner;
    this.shown = computed(() => this.#jobs.value.filter(({ isSlow }) => isSlow.value));
  }

  /** Whether any job is running. */
  get isBusy(): boolean {
    return this.#jobs.peek().length > 0;
  }

  /** The label of the job that will finish last. */
  get latestLabel(): string | undefined {
    return this.#jobs.peek().at(-1)?.label;
  }

  /** Gives the result with the document that it is of, or undefined if the job failed or was cancelled. */
  makeFile<Name extends JobName>(
    job: FileJob<Name>,
  ): Promise<{ doc: Document; result: ResultOf<Name> } | undefined> {
    const asked = this.#editor.doc.peek();
    return this.#enqueue(job.label, job.signal, async (run) => {
      const now = this.#editor.doc.peek();
      const doc = sameCharacter(asked.model, now.model) ? now : asked;
      job.onStart?.(doc);
      return { doc, result: await run(job.name, doc, job.settings) };
    });
  }

  /** Makes the result one step of history, unless that would overwrite a later edit. */
  edit<Name extends EditJobName>(job: EditJob<Name>): Promise<void> {
    const { model } = this.#editor.doc.peek();
    const isStillOpen = (): boolean => sameCharacter(model, this.#editor.doc.peek().model);
    const tellClosed = (): void =>
      this.#messages.tell(`${job.label} was not applied, because ${model.name} is no longer open.`);

    const attempt = (): Promise<void> =>
      this.#enqueue(job.label, undefined, async (run, cancelled) => {
        if (!isStillOpen()) return tellClosed();
        const start = this.#editor.doc.peek();
        const result = await run(job.name, start, job.settings(start));
        // Applying an edit would cut short a stroke or a drag.
        while (this.#editor.gestureEnd) await unlessAborted(this.#editor.gestureEnd, cancelled);
        if (!isStillOpen()) return tellClosed();

        const now = this.#editor.doc.peek();
        const merged = mergeResult(JOBS[job.name].reads, { start, result: result.doc, now });
        if (merged) {
          this.#editor.apply(job.label, () => merged);
          return job.onDone(result, merged !== now);
        }
        const cause =
          now.model === start.model ? 'the weights or bones were edited' : 'the model was reloaded';
        this.#messages.offer(`${job.label} was not applied, because ${cause} while it ran.`, {
          label: 'Run it again',
          run: () => void attempt(),
        });
      });
    return attempt();
  }

  /** Reports a failure or a cancellation, and then gives undefined. */
  async #enqueue<Result>(
    label: string,
    dialogSignal: AbortSignal | undefined,
    work: (run: Run, cancelled: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const controller = new AbortController();
    const cancelled = dialogSignal ? AbortSignal.any([controller.signal, dialogSignal]) : controller.signal;
    const job: QueuedJob = {
      label,
      fraction: signal(0),
      isWaiting: signal(true),
      isSlow: signal(false),
      inDialog: dialogSignal !== undefined,
      cancel: () => controller.abort(),
    };
    const run: Run = (name, doc, settings) =>
      this.#runner.run(name, doc, settings, {
        signal: cancelled,
        onProgress: ({ fraction }) => (job.fraction.value = fraction),
      });
    const turn = this.#last.then(() => {
      cancelled.throwIfAborted();
      job.isWaiting.value = false;
      return work(run, cancelled);
    });
    // The result is left out, or the queue would keep the last file and document alive.
    this.#last = Promise.allSettled([turn]).then(() => undefined);

    this.#jobs.value = [...this.#jobs.peek(), job];
    const timer = setTimeout(() => (job.isSlow.value = true), QUIET_TIME);
    try {
      const result = await unlessAborted(turn, cancelled);
      this.#messages.noteSuccess();
      return result;
    } catch (error) {
      if (!cancelled.aborted) this.#reportFailure(label, error);
      else if (!job.inDialog) this.#messages.tell(`${label} was cancelled.`);
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#jobs.value = this.#jobs.peek().filter((other) => other !== job);
    }
  }

  #reportFailure(label: string, error: unknown): void {
    if (error instanceof InputError) this.#messages.fail(error);
    else
      this.#messages.fail(`${label} stopped: ${messageOf(error).replace(/\.$/, '')}. Nothing was changed.`);
  }
}

/** Settles as the promise does, or rejects as soon as the signal aborts. */
function unlessAborted<Value>(promise: Promise<Value>, abort: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(abort.reason);
    if (abort.aborted) onAbort();
    abort.addEventListener('abort', onAbort);
    void promise.then(resolve, reject).finally(() => abort.removeEventListener('abort', onAbort));
  });
}
