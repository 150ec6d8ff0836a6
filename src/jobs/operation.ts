import { bake } from '../edits/bake.ts';
import type { BulkEdit } from '../edits/edit.ts';
import { flood, limit, mirror, mirrorTargets, normalize, prune, smooth } from '../edits/operations.ts';
import type { MirrorFrom, Scope } from '../edits/operations.ts';
import { paintedVertices } from '../merge/carry-over.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import type { State } from '../model/rig.ts';
import type { Edited } from './jobs.ts';

/** An operation on whole maps. */
export type Operation =
  | { readonly name: 'flood'; readonly map: string; readonly value: number }
  | { readonly name: 'smooth' | 'normalize' }
  | { readonly name: 'mirror'; readonly from: MirrorFrom }
  | { readonly name: 'prune'; readonly threshold: number }
  | { readonly name: 'limit'; readonly count: number }
  | { readonly name: 'bake'; readonly state: State };

export interface OperationSettings {
  readonly operation: Operation;
  readonly scope: Scope;
}

export interface OperationReport {
  /** How many vertices have other values than before. */
  readonly changed: number;
  /** How many Mirror left alone for want of a mirror image. */
  readonly unmatched: number;
}

export function run(
  doc: Document,
  settings: OperationSettings,
  onProgress: OnProgress,
): Edited & OperationReport {
  const { operation, scope } = settings;
  const edited = editFor(operation, scope)(doc, onProgress);
  return {
    doc: edited,
    changed: paintedVertices(edited, doc.maps).length,
    unmatched: operation.name === 'mirror' ? mirrorTargets(doc, operation.from, scope).unmatched : 0,
  };
}

function editFor(operation: Operation, scope: Scope): BulkEdit {
  switch (operation.name) {
    case 'flood':
      return flood(operation.map, operation.value, scope);
    case 'smooth':
      return smooth(scope);
    case 'mirror':
      return mirror(operation.from, scope);
    case 'prune':
      return prune(operation.threshold, scope);
    case 'limit':
      return limit(operation.count, scope);
    case 'normalize':
      return normalize(scope);
    case 'bake':
      return bake(operation.state, scope);
  }
}
