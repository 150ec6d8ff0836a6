// Operations on whole maps, over everything or over a selection of vertices.
import { BRUSHES } from '../brushes/brushes.ts';
import { limitRow, normalizeRow } from '../brushes/row-rules.ts';
import { boxDiagonal } from '../math/geometry.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import type { Document } from '../model/document.ts';
import { mirroredMap, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf, sideOf } from '../model/mesh/mirror-plane.ts';
import { Row } from '../model/rows.ts';
import { countValues, forEachValue, type WeightMap } from '../model/weight-map.ts';
import type { BulkEdit, Edit } from './edit.ts';
import { paint } from './paint.ts';
import { editRows, requireUnlocked, type RowRule } from './rows.ts';
import { NO_MAP, type Values } from './values.ts';

/** Vertices nearer to the mirror plane than this fraction of the model's size are on it. */
const ON_PLANE = 1e-4;

export interface Scope {
  /** Non-zero on the vertices to change. Absent means all of them, and empty means none. */
  readonly selection?: WeightMap;
  /** The one map to change. Absent means all that are not locked. */
  readonly map?: string;
  readonly autoNormalize?: boolean;
}

/** Ascending. */
export function verticesIn({ model }: Document, { selection }: Scope): Uint32Array {
  if (!selection) return new Uint32Array(model.vertexCount).map((_, vertex) => vertex);
  const vertices = new Uint32Array(countValues(selection));
  let count = 0;
  forEachValue(selection, (vertex) => (vertices[count++] = vertex));
  return vertices;
}

/** Wraps a rule that changes a vertex's present row in place, and keeps the changes that the scope allows. */
function withinScope(scope: Scope, values: Values, change: RowRule): RowRule {
  const onlyMap = scope.map === undefined ? NO_MAP : values.numberOf(scope.map);
  const painted = onlyMap === NO_MAP ? [] : [onlyMap];
  const changed = new Row();
  return (leader, row) => {
    change(leader, values.read(leader, changed));
    if (scope.autoNormalize) values.read(leader, row);
    changed.forEach((value, map) => {
      if ((onlyMap === NO_MAP || map === onlyMap) && !values.isLocked(map)) row.set(map, value);
    });
    if (scope.autoNormalize) normalizeRow(row, values, painted);
  };
}

const operation =
  (scope: Scope, changeFor: (values: Values) => RowRule): BulkEdit =>
  (doc, onProgress) => {
    if (scope.map !== undefined) requireUnlocked(doc, scope.map);
    const ruleFor = (values: Values): RowRule => withinScope(scope, values, changeFor(values));
    return editRows(doc, verticesIn(doc, scope), ruleFor, onProgress);
  };

export const flood = (name: string, value: number, scope: Scope = {}): BulkEdit =>
  operation({ ...scope, map: name }, (values) => {
    const map = values.numberOf(name);
    return (_, row) => row.set(map, value);
  });

export const setValue = (map: string, vertex: number, value: number, autoNormalize = false): Edit =>
  paint(map, { ...BRUSHES.replace, paint: () => value }, new Map([[vertex, 1]]), { autoNormalize });

export const smooth = (scope: Scope = {}): BulkEdit =>
  operation(scope, (values) => {
    if (scope.map !== undefined) {
      const map = values.numberOf(scope.map);
      return (leader, row) => row.set(map, values.around(map, leader));
    }
    return (leader, row) => {
      values.includeMapsAround(leader, row);
      row.update((_, map) => values.around(map, leader));
    };
  });

export const prune = (threshold: number, scope: Scope = {}): BulkEdit =>
  operation(scope, () => (_, row) => row.update((value) => (Math.abs(value) < threshold ? 0 : value)));

export const limit = (count: number, scope: Scope = {}): BulkEdit =>
  operation({ ...scope, map: undefined }, (values) => (_, row) => limitRow(row, values, count));

export const normalize = ({ selection }: Scope = {}): BulkEdit =>
  operation({ selection }, (values) => (_, row) => normalizeRow(row, values));

/** Which side of the mirror plane is copied from. */
export type MirrorFrom = 'positive' | 'negative';

/** Metres toward the side that is copied from, and 0 on the plane. */
function sideFinder(doc: Document, from: MirrorFrom): (vertex: number) => number {
  const plane = mirrorPlaneOf(doc);
  const positions = bindPositions(doc.model);
  const margin = ON_PLANE * boxDiagonal(doc.model.bounds);
  return (vertex) => {
    const side = sideOf(plane, toTriple(positions, 3 * vertex));
    if (Math.abs(side) <= margin) return 0;
    return from === 'positive' ? side : -side;
  };
}

/** The vertices that mirroring writes to, and how many more it would, if they had a mirror image. */
export function mirrorTargets(
  doc: Document,
  from: MirrorFrom,
  scope: Scope,
): { matched: Uint32Array; unmatched: number } {
  const { sources } = vertexPairsOf(doc);
  const side = sideFinder(doc, from);
  const isChosen = new Uint8Array(doc.model.vertexCount);
  for (const vertex of verticesIn(doc, scope)) isChosen[vertex] = 1;
  // Either side may be the one that is selected.
  const targets = verticesIn(doc, {}).filter(
    (vertex) => side(vertex) <= 0 && (isChosen[vertex] === 1 || isChosen[sources[vertex]] === 1),
  );
  const matched = targets.filter((vertex) => sources[vertex] >= 0);
  return { matched, unmatched: targets.length - matched.length };
}

/** With one map in the scope, its partner is included. On the plane itself, partners get their mean. */
export const mirror =
  (from: MirrorFrom, scope: Scope = {}): BulkEdit =>
  (doc, onProgress) => {
    const ruleFor = (values: Values): RowRule =>
      withinScope({ ...scope, map: undefined }, values, mirrorRule(doc, values, from, scope.map));
    return editRows(doc, mirrorTargets(doc, from, scope).matched, ruleFor, onProgress);
  };

function mirrorRule(doc: Document, values: Values, from: MirrorFrom, onlyName?: string): RowRule {
  const { sources } = vertexPairsOf(doc);
  const side = sideFinder(doc, from);
  const onlyMap = onlyName === undefined ? NO_MAP : values.numberOf(onlyName);
  const findPartner = (map: number): number => {
    const name = mirroredMap(doc, values.nameOf(map));
    return name === undefined ? NO_MAP : values.numberOf(name);
  };
  const partners: (number | undefined)[] = [];
  const partnerOf = (map: number): number => (partners[map] ??= findPartner(map));
  const isMirrored = (map: number): boolean =>
    partnerOf(map) !== NO_MAP && (onlyMap === NO_MAP || onlyMap === map || onlyMap === partnerOf(map));

  const sourceRow = new Row();
  return (leader, row) => {
    const source = sources[leader];
    values.read(source, sourceRow).forEach((_, map) => {
      const arriving = partnerOf(map);
      if (arriving !== NO_MAP && isMirrored(arriving)) row.include(arriving);
    });
    const isOnPlane = side(leader) === 0;
    row.update((value, map) => {
      if (!isMirrored(map)) return value;
      const image = values.value(partnerOf(map), source);
      return isOnPlane ? (image + value) / 2 : image;
    });
  };
}
