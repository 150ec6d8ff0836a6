import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Origin } from './origin.ts';

export interface Progress {
  readonly name: string;
  readonly step: string;
  readonly fraction: number;
}

export type WorkerMessage = { progress: Progress } | { doc: Document } | { error: string };

/** Reads models in a worker. One that has finished is kept for the next file, which then starts at once. */
export class Loader {
  #idle: Worker | undefined;

  /** `signal` stops it at any point. */
  async load(
    origin: Origin,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<Document> {
    signal.throwIfAborted();
    const worker = this.#idle ?? new Worker(new URL('./load-worker.ts', import.meta.url), { type: 'module' });
    this.#idle = undefined;
    try {
      const doc = await ask(worker, origin, onProgress, signal);
      if (this.#idle) worker.terminate();
      this.#idle ??= worker;
      return doc;
    } catch (error) {
      worker.terminate();
      throw error;
    }
  }
}

function ask(
  worker: Worker,
  origin: Origin,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Document> {
  const settled = new AbortController();
  return new Promise<Document>((resolve, reject) => {
    const fail = (cause: string) => (): void => reject(new InputError(cause));
    const receive = ({ data }: MessageEvent<WorkerMessage>): void => {
      if ('progress' in data) onProgress(data.progress);
      else if ('doc' in data) resolve(data.doc);
      else reject(new InputError(data.error));
    };
    const options = { signal: settled.signal };
    signal.addEventListener('abort', () => reject(signal.reason), options);
    worker.addEventListener(
      'error',
      fail('The file reader stopped. It may have run out of memory.'),
      options,
    );
    worker.addEventListener('messageerror', fail('The model is too large for this browser.'), options);
    worker.addEventListener('message', receive, options);
    worker.postMessage(origin);
  }).finally(() => settled.abort());
}
