import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Origin } from './origin.ts';

export interface Progress {
  readonly name: string;
  readonly step: string;
  readonly fraction: number;
}

export type WorkerMessage = { progress: Progress } | { doc: Document } | { error: string };

/** Reads a model in a worker of its own, which `signal` can stop at any point. */
export function loadModel(
  origin: Origin,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Document> {
  const worker = new Worker(new URL('./load-worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Document>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.addEventListener('error', () =>
      reject(new InputError('The file reader stopped. It may have run out of memory.')),
    );
    worker.addEventListener('messageerror', () =>
      reject(new InputError('The model is too large for this browser.')),
    );
    worker.addEventListener('message', ({ data }: MessageEvent<WorkerMessage>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('doc' in data) resolve(data.doc);
      else reject(new InputError(data.error));
    });
    worker.postMessage(origin);
  }).finally(() => worker.terminate());
}
