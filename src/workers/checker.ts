// Runs checks and searches in a worker, which keeps its own copy of the document and is sent only what changes.
import type { CheckOptions, Finding } from '../checks/finding.ts';
import type { WorstSpot, SearchSettings } from '../checks/search/search.ts';
import type { Document, Model } from '../model/document.ts';
import type { Rig } from '../model/rig.ts';
import { adoptTopology, type TopologyPiece } from '../model/mesh/topology.ts';
import { changedPages, EMPTY_MAP, type MapPage } from '../model/weight-map.ts';

type Job = { check: CheckOptions } | { search: SearchSettings };

export interface Checked {
  readonly findings: Finding[];
  /** Whether the model has weights that already sum to 1, so that B equals C. */
  readonly normalized: boolean;
}

export type ToChecker =
  | { model: Model; indexCounts: number[] }
  | { part: number; array: 'positions' | 'indices'; at: number; values: ArrayLike<number> }
  | { of: 'fileMaps' | 'maps'; name: string; pages: [number: number, page: MapPage | undefined][] }
  | { job: Job; rig: Rig; clips: Document['clips']; names: string[] };

export type FromChecker =
  | { progress: number }
  | { topology: TopologyPiece }
  | { result: Checked | WorstSpot[] }
  | { error: string };

/** The page gets a turn whenever copying has taken this many milliseconds. */
const SLICE = 12;
/** The numbers of a mesh in one message. */
const STRETCH = 2 ** 18;

/** Without what no check reads, or what follows in pieces. */
const bare = (model: Model): Model => ({
  ...model,
  meshes: [],
  images: [],
  fileMaps: new Map(),
  parts: model.parts.map((part) => ({
    ...part,
    positions: new Float32Array(),
    indices: new Uint32Array(),
    normals: null,
    primitives: [],
    morphs: [],
  })),
});

/** It takes one job at a time. */
export class Checker {
  readonly #worker = new Worker(new URL('./check-worker.ts', import.meta.url), { type: 'module' });
  #sent: Document | undefined;
  #rested = 0;

  check(doc: Document, options: CheckOptions): Promise<Checked> {
    return this.#run(doc, { check: options }) as Promise<Checked>;
  }

  search(
    doc: Document,
    settings: SearchSettings,
    onProgress: (fraction: number) => void,
  ): Promise<WorstSpot[]> {
    return this.#run(doc, { search: settings }, onProgress) as Promise<WorstSpot[]>;
  }

  /** A job that is running never settles. */
  stop(): void {
    this.#worker.terminate();
  }

  async #run(
    doc: Document,
    job: Job,
    onProgress?: (fraction: number) => void,
  ): Promise<Checked | WorstSpot[]> {
    const answer = new Promise<Checked | WorstSpot[]>((resolve, reject) => {
      this.#worker.onerror = () => reject(new Error('it may have run out of memory'));
      this.#worker.onmessage = ({ data }: MessageEvent<FromChecker>) => {
        if ('progress' in data) onProgress?.(data.progress);
        else if ('topology' in data) adoptTopology(doc, data.topology);
        else if ('result' in data) resolve(data.result);
        else reject(new Error(data.error));
      };
    });
    return (await Promise.all([answer, this.#send(doc, job)]))[0];
  }

  async #send(doc: Document, job: Job): Promise<void> {
    const { model, clips, maps, rig } = doc;
    const before = this.#sent?.model === model ? this.#sent.maps : undefined;
    this.#sent = doc;
    this.#rested = performance.now();
    if (!before) {
      await this.#sendModel(model);
      await this.#sendMaps('fileMaps', new Map(), model.fileMaps);
    }
    await this.#sendMaps('maps', before ?? model.fileMaps, maps);
    await this.#post({ job, rig, clips, names: [...maps.keys()] });
  }

  async #sendModel(model: Model): Promise<void> {
    await this.#post({ model: bare(model), indexCounts: model.parts.map(({ indices }) => indices.length) });
    for (const [part, arrays] of model.parts.entries()) {
      for (const array of ['positions', 'indices'] as const) {
        for (let at = 0; at < arrays[array].length; at += STRETCH)
          await this.#post({ part, array, at, values: arrays[array].slice(at, at + STRETCH) });
      }
    }
  }

  async #sendMaps(of: 'fileMaps' | 'maps', before: Document['maps'], after: Document['maps']): Promise<void> {
    for (const [name, map] of after) {
      const numbers = [...changedPages(before.get(name) ?? EMPTY_MAP, map)];
      if (numbers.length > 0)
        await this.#post({ of, name, pages: numbers.map((number) => [number, map.get(number)]) });
    }
  }

  async #post(message: ToChecker): Promise<void> {
    this.#worker.postMessage(message);
    if (performance.now() - this.#rested < SLICE) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.#rested = performance.now();
  }
}
