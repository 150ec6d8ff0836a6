// A cluster is one bone's weights on one mesh: a list of control points, and a weight for each.
import type { Mat4 } from '../../../math/types.ts';
import { findChildByName, type FBXNode } from '../babylon.ts';
import { arrayIn } from '../file.ts';
import type { ObjectEdits } from './objects.ts';
import { record, version, type NewRecord, type RecordEdits } from './records.ts';

export type Entry = readonly [point: number, weight: number];

/** Where a bone was when the mesh was bound to it. */
export interface ClusterBind {
  /** From the mesh's space to the bone's. */
  readonly inverseBind: Mat4;
  /** From the bone's space to the world. */
  readonly boneBind: Mat4;
}

export function entriesOf(cluster: FBXNode): Entry[] {
  const weights = arrayIn(cluster, 'Weights');
  return Array.from(arrayIn(cluster, 'Indexes'), (point, i) => [point, weights[i]]);
}

/** As in Autodesk's files, a cluster with no weights has neither record. */
function weightRecords(entries: readonly Entry[]): NewRecord[] {
  if (entries.length === 0) return [];
  const sorted = entries.toSorted(([a], [b]) => a - b);
  return [
    record('Indexes', [Int32Array.from(sorted, ([point]) => point)]),
    record('Weights', [Float64Array.from(sorted, ([, weight]) => weight)]),
  ];
}

/** Changes nothing else in the cluster, which must have some record in it. */
export function setEntries(edits: RecordEdits, cluster: FBXNode, entries: readonly Entry[]): void {
  const records = weightRecords(entries);
  const indexes = findChildByName(cluster, 'Indexes');
  const weights = findChildByName(cluster, 'Weights');
  if (weights) edits.replace(weights);
  if (indexes) return edits.replace(indexes, ...records);
  const before = findChildByName(cluster, 'UserData') ?? cluster.children.at(-1)!;
  for (const added of records) edits.addAfter(before, added);
}

export function addCluster(
  objects: ObjectEdits,
  skin: bigint,
  bone: { readonly id: bigint; readonly name: string },
  { inverseBind, boneBind }: ClusterBind,
  entries: readonly Entry[],
): void {
  const id = objects.add(
    'Deformer',
    bone.name,
    'Cluster',
    version(100),
    record('UserData', ['', '']),
    ...weightRecords(entries),
    record('Transform', [Float64Array.from(inverseBind)]),
    record('TransformLink', [Float64Array.from(boneBind)]),
  );
  objects.connect(id, skin);
  objects.connect(bone.id, id);
}

/** Returns its id. */
export function addSkin(objects: ObjectEdits, geometry: bigint, name: string): bigint {
  // The misspelling is the format's own.
  const id = objects.add('Deformer', name, 'Skin', version(101), record('Link_DeformAcuracy', [50]));
  objects.connect(id, geometry);
  return id;
}
