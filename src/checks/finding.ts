import type { BulkEdit } from '../edits/edit.ts';
import type { Survey } from './survey.ts';

export type Severity = 'error' | 'warning' | 'info';

export type CheckId =
  | 'unweighted'
  | 'weight-sum'
  | 'negative'
  | 'over-unity'
  | 'lone-partial'
  | 'influence-count'
  | 'repeated-joint'
  | 'seam'
  | 'stray'
  | 'asymmetry'
  | 'unused-bone';

export interface Finding {
  readonly check: CheckId;
  readonly severity: Severity;
  /** Vertices as stored, or for `unused-bone`, bones. */
  readonly count: number;
  readonly message: string;
  /** Ascending, numbered through all meshes in the order of the scene. */
  readonly vertices: Uint32Array;
  /** The bones that it is about, if any. */
  readonly bones: readonly string[];
}

export interface CheckOptions {
  /** The most bones that may move one vertex. The default is 4. */
  readonly maxInfluences?: number;
}

export interface Found {
  readonly message: string;
  readonly vertices?: readonly number[];
  readonly bones?: readonly string[];
}

export interface Check {
  readonly title: string;
  readonly severity: Severity;
  /** A result with neither vertices nor bones is dropped. */
  find(survey: Survey, options: Required<CheckOptions>): Found | Found[];
  /** Only where there is one right answer. */
  readonly fix?: {
    readonly label: string;
    edit(finding: Finding, options: Required<CheckOptions>): BulkEdit;
  };
}

/** Weights stored in 8 bits can miss a total of 1 by this much. */
export const SUM_TOLERANCE = 0.008;
