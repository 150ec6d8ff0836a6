// Sets of vertices, and the ways to make one from another. Seam twins are in or out together.
import type { Document, Model } from '../model/document.ts';
import { neighboursOf, seamsOf } from '../model/mesh/seams.ts';
import { shellsOf } from '../model/mesh/shells.ts';
import { HIDDEN, visibilityOf, type Visibility } from '../model/mesh/visibility.ts';
import { countValues, forEachValue, mapFromDense, type WeightMap } from '../model/weight-map.ts';

/** A byte for each vertex of a model: 1 on the seam leaders that are in the set, and otherwise 0. */
export type VertexSet = Uint8Array;

/** What a new pick does to the selection so far. */
export type Combine = 'replace' | 'add' | 'subtract';

export function setOf(model: Model, vertices: Iterable<number>): VertexSet {
  const { leaders } = seamsOf(model);
  const set = new Uint8Array(model.vertexCount);
  for (const vertex of vertices) set[leaders[vertex]] = 1;
  return set;
}

export function setWhere(model: Model, test: (vertex: number) => boolean): VertexSet {
  const { leaders } = seamsOf(model);
  const set = new Uint8Array(model.vertexCount);
  for (let vertex = 0; vertex < set.length; vertex++) if (test(vertex)) set[leaders[vertex]] = 1;
  return set;
}

export function setFromMap(model: Model, map: WeightMap | undefined): VertexSet {
  const { leaders } = seamsOf(model);
  const set = new Uint8Array(model.vertexCount);
  if (map) forEachValue(map, (vertex) => (set[leaders[vertex]] = 1));
  return set;
}

/** The value of each seam leader goes to all of its twins that are not hidden. */
export function mapFromLeaders(model: Model, visibility: Visibility, values: ArrayLike<number>): WeightMap {
  const { leaders } = seamsOf(model);
  const dense = new Float32Array(model.vertexCount);
  for (let vertex = 0; vertex < dense.length; vertex++)
    if (!(visibility.vertices[vertex] & HIDDEN)) dense[vertex] = values[leaders[vertex]];
  return mapFromDense(dense);
}

/** With all seam twins, and nothing hidden. It is the same map if that is so already. */
export function settled(doc: Document, map: WeightMap): WeightMap {
  const visibility = visibilityOf(doc);
  const { leaders } = seamsOf(doc.model);
  const set = new Uint8Array(leaders.length);
  let hasHidden = false;
  forEachValue(map, (vertex) => {
    if (visibility.vertices[vertex] & HIDDEN) hasHidden = true;
    else set[leaders[vertex]] = 1;
  });
  let count = 0;
  for (let vertex = 0; vertex < leaders.length; vertex++)
    if (!(visibility.vertices[vertex] & HIDDEN)) count += set[leaders[vertex]];
  return hasHidden || count !== countValues(map) ? mapFromLeaders(doc.model, visibility, set) : map;
}

/** Seam twins count once. */
export function countOnce(model: Model, map: WeightMap): number {
  const set = setFromMap(model, map);
  let count = 0;
  for (let vertex = 0; vertex < set.length; vertex++) count += set[vertex];
  return count;
}

export function combined(before: VertexSet, picked: VertexSet, how: Combine): VertexSet {
  if (how === 'replace') return picked;
  return before.map((was, vertex) => (how === 'add' ? was | picked[vertex] : was & ~picked[vertex]));
}

export const shownSet = (model: Model, { vertices }: Visibility): VertexSet =>
  setWhere(model, (vertex) => !(vertices[vertex] & HIDDEN));

/** Those of `from` that share an edge with one of `to`. */
export function bordering(model: Model, from: VertexSet, to: VertexSet): VertexSet {
  const { starts, items } = neighboursOf(model);
  const border = new Uint8Array(from.length);
  for (let leader = 0; leader < from.length; leader++) {
    if (!from[leader]) continue;
    for (let i = starts[leader]; i < starts[leader + 1]; i++) border[leader] |= to[items[i]];
  }
  return border;
}

export const inverted = (doc: Document, set: VertexSet): VertexSet =>
  combined(shownSet(doc.model, visibilityOf(doc)), set, 'subtract');

export const grown = (doc: Document, set: VertexSet): VertexSet =>
  combined(set, bordering(doc.model, inverted(doc, set), set), 'add');

/** The selection does not draw back from a hole in the mesh, or from what is hidden. */
export const shrunk = (doc: Document, set: VertexSet): VertexSet =>
  combined(set, bordering(doc.model, set, inverted(doc, set)), 'subtract');

/** All of each shell that has a vertex in the set. */
export function wholeShells(model: Model, set: VertexSet): VertexSet {
  const { ofVertex, count } = shellsOf(model);
  const isTouched = new Uint8Array(count);
  for (let vertex = 0; vertex < set.length; vertex++)
    if (set[vertex] && ofVertex[vertex] >= 0) isTouched[ofVertex[vertex]] = 1;
  return setWhere(model, (vertex) => ofVertex[vertex] >= 0 && isTouched[ofVertex[vertex]] === 1);
}

/** Everything that is drawn with the same material as a triangle, in any mesh. Triangles are numbered through all parts. */
export function wholeMaterial(model: Model, triangle: number): VertexSet {
  const { leaders } = seamsOf(model);
  const wanted = materialOf(model, triangle);
  const set = new Uint8Array(model.vertexCount);
  for (const { primitives, indices, firstVertex } of model.parts) {
    for (const { material, firstIndex, indexCount } of primitives) {
      if (material !== wanted) continue;
      for (let i = firstIndex; i < firstIndex + indexCount; i++) set[leaders[firstVertex + indices[i]]] = 1;
    }
  }
  return set;
}

function materialOf({ parts }: Model, triangle: number): number | undefined {
  let index = 3 * triangle;
  for (const { indices, primitives } of parts) {
    if (index < indices.length)
      return primitives.find((one) => index >= one.firstIndex && index < one.firstIndex + one.indexCount)
        ?.material;
    index -= indices.length;
  }
  return undefined;
}
