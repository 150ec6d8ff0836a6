import { InputError } from '../model/input-error.ts';
import { ObjectTable } from './pieces.ts';
import type { FromWorker, JobRequest, Progress, ToWorker } from './protocol.ts';
import { bytesIn, isEmpty, receiveBatch, requestBatches, takeResult } from './transfer.ts';

/** The page gets a turn whenever sending has taken this many milliseconds. */
const TURN = 10;

/** The worker died, or never started, without a word of its own. */
export class WorkerStopped extends Error {}

/** The page's end of one worker. It takes one request at a time, and is of no use after one has failed. */
export class JobWorker {
  /** The bytes of the arrays in the last request and its result, as a measure of the memory that the worker took. */
  bytes = 0;

  readonly #worker: Worker;
  readonly #table = new ObjectTable();

  constructor(script: string) {
    this.#worker = new Worker(script, { type: 'module' });
  }

  async ask(
    request: JobRequest,
    onProgress: (progress: Progress) => void,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const settled = new AbortController();
    try {
      const answer = this.#answer(onProgress, signal, settled.signal);
      const [result] = await Promise.all([answer, this.#send(request, settled.signal)]);
      return result;
    } finally {
      settled.abort();
    }
  }

  stop(): void {
    this.#worker.terminate();
  }

  async #send(request: JobRequest, settled: AbortSignal): Promise<void> {
    let turnStart = performance.now();
    for (const batch of requestBatches(this.#table, request)) {
      if (!isEmpty(batch)) this.#post({ batch }, batch.handOver);
      if (performance.now() - turnStart < TURN) continue;
      await nextTask();
      if (settled.aborted) return;
      turnStart = performance.now();
    }
    this.#post({ request: this.#table.refer(request) });
  }

  #answer(
    onProgress: (progress: Progress) => void,
    signal: AbortSignal | undefined,
    settled: AbortSignal,
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const resultIds: number[] = [];
      const receive = ({ data }: MessageEvent<FromWorker>): void => {
        if ('progress' in data) {
          onProgress(data.progress);
        } else if ('batch' in data) {
          receiveBatch(this.#table, data.batch);
          for (const { id } of data.batch.pieces) resultIds.push(id);
        } else if ('result' in data) {
          this.bytes = bytesIn(this.#table);
          resolve(takeResult(this.#table, data.result, resultIds));
        } else {
          reject(data.isInputError ? new InputError(data.error) : new Error(data.error));
        }
      };
      const stopped = (cause: string) => (): void => reject(new WorkerStopped(cause));
      const options = { signal: settled };
      signal?.addEventListener('abort', () => reject(signal.reason), options);
      this.#worker.addEventListener('message', receive, options);
      this.#worker.addEventListener('error', stopped('it may have run out of memory'), options);
      this.#worker.addEventListener(
        'messageerror',
        stopped('the model is too large for this browser'),
        options,
      );
    });
  }

  #post(message: ToWorker, transfer: Transferable[] = []): void {
    this.#worker.postMessage(message, transfer);
  }
}

/** A timer would do, but a hidden tab runs only one of those a second. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
