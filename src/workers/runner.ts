import { JOBS, type Job, type JobName, type ResultOf, type SettingsOf } from '../jobs/jobs.ts';
import { narrowTo } from '../jobs/reads.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import { detectPlane } from '../model/mesh/mirror-plane.ts';
import { adoptedTopology } from '../model/mesh/topology.ts';
import { JobWorker, WorkerStopped } from './job-worker.ts';
import type { Origin } from './origin.ts';
import type { JobRequest, LoadResult, Progress } from './protocol.ts';
import { workerScript } from './script.ts';

/** A worker that has handled more bytes than this is let go, and the memory that it took with it. */
const KEEP_BELOW = 2 ** 26;

export interface RunOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the job at any point, by ending its worker. The promise then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/**
 * An object is sent only once, so settings are copied in case their owner changes them in place. A document, model or
 * version among them never changes, and is not copied, so the worker keeps it, and all that it shares stays shared.
 */
function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (!(value instanceof Object)) return value;
  if (('maps' in value && 'rig' in value) || 'fileMaps' in value) return value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as Value;
}

/** Runs jobs in workers. One that has finished is kept, so the next job starts at once and is sent only what changed. */
export class JobRunner {
  readonly #keepBelow: number;
  #idle: JobWorker | undefined;

  constructor({ keepBelow = KEEP_BELOW } = {}) {
    this.#keepBelow = keepBelow;
  }

  /** A document in the result is made from `narrowTo(reads, doc)`, and shares with it all that the job left alone. */
  run<Name extends JobName>(
    name: Name,
    doc: Document,
    settings: SettingsOf<Name>,
    options: RunOptions = {},
  ): Promise<ResultOf<Name>> {
    const { reads, usesTopology }: Job = JOBS[name];
    const topology = usesTopology ? adoptedTopology(doc.model) : [];
    const request = { job: name, doc: narrowTo(reads, doc), settings: copyOf(settings), topology };
    return this.#ask(request, options) as Promise<ResultOf<Name>>;
  }

  async load(origin: Origin, options: RunOptions = {}): Promise<Document> {
    return (await this.#load(origin, false, options)).doc;
  }

  /** Also tells which version of its file the document is. */
  loadVersion(origin: Origin, options: RunOptions = {}): Promise<LoadResult> {
    return this.#load(origin, true, options);
  }

  async #load(origin: Origin, withVersion: boolean, options: RunOptions): Promise<LoadResult> {
    try {
      const result = (await this.#ask({ job: 'load', origin, withVersion }, options)) as LoadResult;
      if (result.plane) detectPlane.adopt(result.plane, result.doc.model);
      return result;
    } catch (error) {
      throw error instanceof WorkerStopped
        ? new InputError(`The file reader stopped: ${error.message}.`)
        : error;
    }
  }

  async #ask(request: JobRequest, { onProgress, signal }: RunOptions): Promise<unknown> {
    const script = await workerScript();
    signal?.throwIfAborted();
    const worker = this.#idle ?? new JobWorker(script);
    this.#idle = undefined;
    try {
      const result = await worker.ask(request, (progress) => onProgress?.(progress), signal);
      if (this.#idle || worker.bytes >= this.#keepBelow) worker.stop();
      else this.#idle = worker;
      return result;
    } catch (error) {
      worker.stop();
      throw error;
    }
  }
}
