// Operations on whole maps, over everything or over a selection of vertices.
import { BRUSHES } from '../brushes/brushes.ts';
import { limitRow, normalizeRow } from '../brushes/row-rules.ts';
import { boxDiagonal } from '../math/geometry.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import type { Document } from '../model/document.ts';
import { mirroredMap, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf, sideOf } from '../model/mesh/mirror-plane.ts';
import type { Row } from '../model/rows.ts';
import { forEachValue, type WeightMap } from '../model/weight-map.ts';
import type { Edit } from './edit.ts';
import { paint } from './paint.ts';
import { editRows, requireUnlocked, type Values } from './rows.ts';

/** Vertices nearer to the mirror plane than this fraction of the model's size are on it. */
const ON_PLANE = 1e-4;

export interface Scope {
  /** Non-zero on the vertices to change. Absent or empty means all. */
  readonly selection?: WeightMap;
  /** The one map to change. Absent means all that are not locked. */
  readonly map?: string;
  readonly autoNormalize?: boolean;
}

export function verticesIn({ model }: Document, { selection }: Scope): number[] {
  if (!selection?.size) return Array.from({ length: model.vertexCount }, (_, vertex) => vertex);
  const vertices: number[] = [];
  forEachValue(selection, (vertex) => vertices.push(vertex));
  return vertices;
}

/** Runs a rule that changes a vertex's row in place, and keeps the changes that the scope allows. */
function overRows(
  doc: Document,
  scope: Scope,
  vertices: number[],
  rule: (row: Row, leader: number, values: Values) => void,
): Document {
  const { map, autoNormalize } = scope;
  if (map !== undefined) requireUnlocked(doc, map);
  return editRows(doc, vertices, (leader, values) => {
    const changed = values.row(leader);
    rule(changed, leader, values);
    const row: Row = autoNormalize ? values.row(leader) : new Map();
    for (const [name, value] of changed)
      if ((map ?? name) === name && !values.isLocked(name)) row.set(name, value);
    if (autoNormalize) normalizeRow(row, values, map === undefined ? [] : [map]);
    return row;
  });
}

const operation =
  (scope: Scope, rule: Parameters<typeof overRows>[3]): Edit =>
  (doc) =>
    overRows(doc, scope, verticesIn(doc, scope), rule);

export const flood = (map: string, value: number, scope: Scope = {}): Edit =>
  operation({ ...scope, map }, (row) => row.set(map, value));

export const setValue = (map: string, vertex: number, value: number): Edit =>
  paint(map, { ...BRUSHES.replace, paint: () => value }, new Map([[vertex, 1]]));

export const smooth = (scope: Scope = {}): Edit =>
  operation(scope, (row, leader, values) => {
    const near = (): string[] =>
      [...new Set(values.neighbours(leader))].flatMap((other) => [...values.row(other).keys()]);
    const names = scope.map === undefined ? new Set([...row.keys(), ...near()]) : [scope.map];
    for (const name of names) row.set(name, values.around(name, leader));
  });

export const prune = (threshold: number, scope: Scope = {}): Edit =>
  operation(scope, (row) => row.forEach((value, name) => Math.abs(value) < threshold && row.set(name, 0)));

export const limit = (count: number, scope: Scope = {}): Edit =>
  operation({ ...scope, map: undefined }, (row, _, values) => limitRow(row, values, count));

export const normalize = ({ selection }: Scope = {}): Edit =>
  operation({ selection }, (row, _, values) => normalizeRow(row, values));

/** Which side of the mirror plane is copied from. */
export type MirrorFrom = 'positive' | 'negative';

/** Metres toward the side that is copied from, and 0 on the plane. */
function sideFinder(doc: Document, from: MirrorFrom): (vertex: number) => number {
  const [plane, positions] = [mirrorPlaneOf(doc), bindPositions(doc.model)];
  const margin = ON_PLANE * boxDiagonal(doc.model.bounds);
  return (vertex) => {
    const side = sideOf(plane, toTriple(positions, 3 * vertex));
    return Math.abs(side) <= margin ? 0 : from === 'positive' ? side : -side;
  };
}

/** The vertices that mirroring writes to, and how many more it would, if they had a mirror image. */
export function mirrorTargets(
  doc: Document,
  from: MirrorFrom,
  scope: Scope,
): { matched: number[]; unmatched: number } {
  const { sources } = vertexPairsOf(doc);
  const side = sideFinder(doc, from);
  // Either side may be the one that is selected.
  const chosen = new Set(verticesIn(doc, scope));
  const targets = verticesIn(doc, {}).filter(
    (vertex) => side(vertex) <= 0 && (chosen.has(vertex) || chosen.has(sources[vertex])),
  );
  const matched = targets.filter((vertex) => sources[vertex] >= 0);
  return { matched, unmatched: targets.length - matched.length };
}

/** With one map in the scope, its partner is included. On the plane itself, partners get their mean. */
export const mirror =
  (from: MirrorFrom, scope: Scope = {}): Edit =>
  (doc) => {
    const { sources } = vertexPairsOf(doc);
    const side = sideFinder(doc, from);
    const partners = new Map<string, string | undefined>();
    const partnerOf = (name: string): string | undefined =>
      partners.has(name) ? partners.get(name) : partners.set(name, mirroredMap(doc, name)).get(name);
    const wanted = (name: string): boolean => [undefined, name, partnerOf(name)].includes(scope.map);
    return overRows(
      doc,
      { ...scope, map: undefined },
      mirrorTargets(doc, from, scope).matched,
      (row, leader, values) => {
        const arriving = [...values.row(sources[leader]).keys()].flatMap((name) => partnerOf(name) ?? []);
        for (const name of new Set([...row.keys(), ...arriving])) {
          const partner = partnerOf(name);
          if (partner === undefined || !wanted(name)) continue;
          const image = values.value(partner, sources[leader]);
          row.set(name, side(leader) === 0 ? (image + values.value(name, leader)) / 2 : image);
        }
      },
    );
  };
