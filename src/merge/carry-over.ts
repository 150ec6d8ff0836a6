// Takes what was painted on one version of a model to the next, by bone name and nearest bind position.
import { boxDiagonal } from '../math/geometry.ts';
import { PointTree } from '../math/point-tree.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { bonesOf } from '../model/skeleton/bones.ts';
import { partOf, type Document } from '../model/document.ts';
import { vertexTree } from '../model/mesh/mirror-plane.ts';
import { RowReader, type Row } from '../model/rows.ts';
import { changedPages, EMPTY_MAP, expandPage, PAGE_SIZE } from '../model/weight-map.ts';
import { editRows } from '../edits/rows.ts';

/** A vertex may have moved by this share of the model's size. */
const TOLERANCE = 0.01;

export interface CarriedOver {
  readonly doc: Document;
  /** Painted vertices with no vertex near them in the new model. */
  readonly unmatched: number;
  /** Maps that have paint on them, and whose bones are gone. */
  readonly orphans: readonly string[];
}

/** A file's maps, under the names that the artist has since given them. */
export function underNewNames(maps: Document['maps'], doc: Document): Document['maps'] {
  const nameFor = (name: string): string => {
    const map = bonesOf(doc).byName.get(name)?.map;
    return !doc.maps.has(name) && typeof map === 'string' && !maps.has(map) ? map : name;
  };
  return new Map([...maps].map(([name, map]) => [nameFor(name), map]));
}

/** The vertices with any value that differs from the maps as they were `opened`. */
export function paintedVertices(doc: Document, opened: Document['maps']): number[] {
  const painted = new Set<number>();
  const [now, then] = [new Float32Array(PAGE_SIZE), new Float32Array(PAGE_SIZE)];
  const before = underNewNames(opened, doc);
  for (const name of new Set([...doc.maps.keys(), ...before.keys()])) {
    const [a, b] = [doc.maps, before].map((maps) => maps.get(name) ?? EMPTY_MAP);
    for (const number of changedPages(a, b)) {
      expandPage(b.get(number), then);
      expandPage(a.get(number), now).forEach(
        (value, i) => value !== then[i] && painted.add(number * PAGE_SIZE + i),
      );
    }
  }
  return [...painted];
}

/** Only the `painted` vertices of `from` are carried, so that changes made elsewhere in the new file arrive too. */
export function carryOver(from: Document, painted: readonly number[], to: Document): CarriedOver {
  const [old, now] = [bindPositions(from.model), bindPositions(to.model)];
  const radius = TOLERANCE * boxDiagonal(from.model.bounds);
  const [isPainted, paintedTree] = [new Set(painted), new PointTree(old, painted)];
  const [rows, oldFile, newFile] = [from.maps, from.model.fileMaps, to.model.fileMaps].map(
    (maps) => new RowReader(maps),
  );
  const meshOf = ({ model }: Document, vertex: number): string =>
    model.skeleton.names[partOf(model, vertex).node];

  // Of vertices in one place, such as touching lips, the right one is on the same mesh and has like weights in the file.
  const sourceOf = (vertex: number): number => {
    const row = newFile.read(vertex);
    const penalty = (other: number): number =>
      (1e-2 * radius) ** 2 *
      (Number(meshOf(from, other) !== meshOf(to, vertex)) + difference(row, oldFile.read(other)));
    return vertexTree(from.model).nearest(toTriple(now, 3 * vertex), radius, penalty);
  };
  const sources = new Map<number, number>();
  for (let vertex = 0; vertex < to.model.vertexCount; vertex++) {
    const source = paintedTree.nearest(toTriple(now, 3 * vertex), radius) < 0 ? -1 : sourceOf(vertex);
    if (isPainted.has(source)) sources.set(vertex, source);
  }

  const orphans = new Set<string>();
  const isOrphan = (name: string): boolean => bonesOf(from).byMap.has(name) && !bonesOf(to).byMap.has(name);
  const unlocked = { ...to, rig: { ...to.rig, lockedMaps: [] } };
  const { maps } = editRows(unlocked, sources.keys(), (leader, values) => {
    const row: Row = new Map([...values.row(leader).keys()].map((name) => [name, 0]));
    for (const [name, value] of rows.read(sources.get(leader) ?? sourceOf(leader))) {
      if (isOrphan(name)) orphans.add(name);
      else row.set(name, value);
    }
    return row;
  });
  const unmatched = painted.filter(
    (vertex) => vertexTree(to.model).nearest(toTriple(old, 3 * vertex), radius) < 0,
  );
  return { doc: { ...to, maps }, unmatched: unmatched.length, orphans: [...orphans] };
}

const difference = (a: Row, b: Row): number =>
  [...new Set([...a.keys(), ...b.keys()])].reduce(
    (sum, name) => sum + Math.abs((a.get(name) ?? 0) - (b.get(name) ?? 0)),
    0,
  );
