// What the page and a worker say to each other.
import type { JobName } from '../jobs/jobs.ts';
import type { Document } from '../model/document.ts';
import type { Plane } from '../model/mesh/mirror-plane.ts';
import type { TopologyPiece } from '../model/mesh/topology.ts';
import type { Origin } from './origin.ts';
import type { Child } from './pieces.ts';
import type { Batch } from './transfer.ts';

/** Loading is the one job that starts from no document. */
export type JobRequest =
  | { readonly job: 'load'; readonly origin: Origin; readonly withVersion: boolean }
  | {
      readonly job: JobName;
      readonly doc: Document;
      readonly settings: unknown;
      readonly topology: readonly TopologyPiece[];
    };

export interface LoadResult {
  readonly doc: Document;
  /** The same for the same contents of the model and its side files. Empty unless it was asked for. */
  readonly version: string;
  /** Given if the first frame will need it, to tell which way the character faces. Finding it reads every vertex. */
  readonly plane?: Plane;
}

export interface Progress {
  /** From 0 to 1. */
  readonly fraction: number;
  /** What is being done, where a job says. */
  readonly label?: string;
}

export type ToWorker = { readonly batch: Batch } | { readonly request: Child };

export type FromWorker =
  | { readonly progress: Progress }
  | { readonly batch: Batch }
  | { readonly result: Child }
  | { readonly error: string; readonly isInputError: boolean };
