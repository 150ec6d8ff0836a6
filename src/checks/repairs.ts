// What the fixes share. They go through `editRows`, so they keep locks and seams as any edit does.
import { scaleRowTo, totalOfRow } from '../brushes/row-rules.ts';
import type { BulkEdit } from '../edits/edit.ts';
import { editRows, type RowRule } from '../edits/rows.ts';
import type { Values } from '../edits/values.ts';
import { listOf } from '../math/lists.ts';
import { PointTree } from '../math/point-tree.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { partOf, type Part } from '../model/document.ts';
import { memoized } from '../model/memoized.ts';
import { ignoreProgress, progressBetween } from '../model/progress.ts';
import { Row, RowReader } from '../model/rows.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { isRigid } from '../weights/bound-bones.ts';

/** Changes each vertex's own row in place. Its seam twins get the result too. */
export const repairRows =
  (vertices: Uint32Array, repair: (row: Row, values: Values) => void): BulkEdit =>
  (doc, onProgress) => {
    const { leaders } = seamsOf(doc.model);
    const faultyTwins = new Uint32Array(leaders.length);
    for (const vertex of vertices) faultyTwins[leaders[vertex]] = vertex;
    const ruleFor =
      (values: Values): RowRule =>
      (leader, row) => {
        values.includeMaps(leader, row);
        row.update((_, map) => values.value(map, faultyTwins[leader]));
        repair(row, values);
      };
    return editRows(doc, vertices, ruleFor, onProgress);
  };

/** Gives seam twins their mean. A twin with no weight at all is left out of it. */
export const averageTwins =
  (vertices: Uint32Array): BulkEdit =>
  (doc, onProgress) => {
    const { twins } = seamsOf(doc.model);
    const ruleFor =
      (values: Values): RowRule =>
      (leader, row) => {
        values.includeMaps(leader, row);
        const hasWeight = (twin: number): boolean =>
          row.sum((_, map) => Math.abs(values.value(map, twin))) > 0;
        const weighted = listOf(twins, leader).filter(hasWeight);
        const totalOn = (map: number): number =>
          weighted.reduce((sum, twin) => sum + values.value(map, twin), 0);
        row.update((_, map) => totalOn(map) / weighted.length);
      };
    return editRows(doc, vertices, ruleFor, onProgress);
  };

/** Gives each vertex the values of the nearest skinned one that is not among them, preferring its own mesh. */
export const fillFromNearest =
  (vertices: Uint32Array): BulkEdit =>
  (doc, onProgress) => {
    const { model } = doc;
    const isEmpty = new Uint8Array(model.vertexCount);
    for (const vertex of vertices) isEmpty[vertex] = 1;
    const rigid = model.bindings.map((_, binding) => isRigid(doc, binding));
    const weightedParts = model.parts.filter(
      ({ firstVertex, vertexCount, binding }) =>
        !rigid[binding] && isEmpty.subarray(firstVertex, firstVertex + vertexCount).includes(0),
    );
    if (weightedParts.length === 0) return doc;

    const treeOver = (parts: readonly Part[]): PointTree => {
      const all = parts.flatMap((part) =>
        Array.from({ length: part.vertexCount }, (_, i) => part.firstVertex + i),
      );
      return new PointTree(
        bindPositions(model),
        all.filter((vertex) => !isEmpty[vertex]),
      );
    };
    const trees = new Map<Part | undefined, PointTree>();
    const sourceOf = (leader: number): number => {
      const twin = listOf(seamsOf(model).twins, leader).find((other) => !isEmpty[other]);
      if (twin !== undefined) return twin;
      const part = partOf(model, leader);
      const own = weightedParts.includes(part) ? part : undefined;
      const tree = memoized(trees, own, () => treeOver(own ? [own] : weightedParts));
      return tree.nearest(toTriple(bindPositions(model), 3 * leader), Number.MAX_SAFE_INTEGER);
    };
    const ruleFor =
      (values: Values): RowRule =>
      (leader, row) => {
        const source = sourceOf(leader);
        values.includeMaps(leader, row);
        values.includeMaps(source, row);
        row.update((_, map) => values.value(map, source));
        // What a locked map would have brought is made up by the others.
        const total = totalOfRow(row, values);
        row.update((value, map) => (values.isLocked(map) ? values.value(map, leader) : value));
        if (totalOfRow(row, values) !== total) scaleRowTo(total, row, values);
      };
    return editRows(doc, vertices, ruleFor, onProgress);
  };

/** Takes one map off the vertices. The other maps take up its share only as far as that brings the total to 1. */
export const removeMapFrom =
  (vertices: Uint32Array, name: string): BulkEdit =>
  (doc, onProgress = ignoreProgress) => {
    if (doc.rig.lockedMaps.includes(name)) return doc;
    const remove = repairRows(vertices, (row, values) => {
      const removed = values.numberOf(name);
      const mayGrow = (map: number): boolean => map !== removed && !values.isLocked(map);
      const others = row.sum((value, map) => (mayGrow(map) ? value : 0));
      const excess = Math.max(0, row.sum((value) => value) - 1);
      const share = Math.max(0, row.get(removed) - excess);
      if (others > 0) row.update((value, map) => (mayGrow(map) ? value * (1 + share / others) : value));
      row.set(removed, 0);
    });
    const cleared = remove(doc, progressBetween(onProgress, 0, 0.5));
    const rows = new RowReader(cleared.maps);
    const row = new Row();
    const emptied = vertices.filter((vertex) => rows.read(vertex, row).size === 0);
    return fillFromNearest(emptied)(cleared, progressBetween(onProgress, 0.5, 1));
  };
