import type { Document, Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { WeightMap } from '../model/weight-map.ts';
import type { Origin } from './origin.ts';

export interface Progress {
  readonly name: string;
  readonly step: string;
  readonly fraction: number;
}

/** By name, a place among the maps that were sent. */
export type MapPlaces = [name: string, place: number][];

/** Maps come one by one, ahead of the rest, since unpacking all their pages at once would hold the page up. */
export type WorkerMessage =
  | { progress: Progress }
  | { map: WeightMap }
  | {
      model: Omit<Model, 'fileMaps'>;
      rest: Omit<Document, 'model' | 'maps'>;
      fileMaps: MapPlaces;
      maps: MapPlaces | undefined;
    }
  | { error: string };

/** After a larger file the worker is let go, and the memory that it took with it. */
const KEEP_BELOW = 2 ** 25;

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
      if (this.#idle || doc.source.length > KEEP_BELOW) worker.terminate();
      else this.#idle = worker;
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
  const sent: WeightMap[] = [];
  const mapsAt = (places: MapPlaces): Document['maps'] => new Map(places.map(([name, i]) => [name, sent[i]]));
  const settled = new AbortController();
  return new Promise<Document>((resolve, reject) => {
    const fail = (cause: string) => (): void => reject(new InputError(cause));
    const receive = ({ data }: MessageEvent<WorkerMessage>): void => {
      if ('progress' in data) onProgress(data.progress);
      else if ('map' in data) sent.push(data.map);
      else if ('error' in data) reject(new InputError(data.error));
      else {
        const fileMaps = mapsAt(data.fileMaps);
        resolve({
          model: { ...data.model, fileMaps },
          maps: data.maps ? mapsAt(data.maps) : fileMaps,
          ...data.rest,
        });
      }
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
