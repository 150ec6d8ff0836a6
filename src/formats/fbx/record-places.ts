import type { FBXNode } from './babylon.ts';

/** The bytes of the file that a record takes, with its children: from `start` up to `end`. */
export interface RecordPlace {
  readonly start: number;
  readonly end: number;
}

export type RecordPlaces = Map<FBXNode, RecordPlace>;
