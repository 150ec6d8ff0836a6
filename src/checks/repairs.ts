// What the fixes share. They go through `editRows`, so they keep locks and seams as any edit does.
import type { MapFacts } from '../brushes/row-rules.ts';
import type { Edit } from '../edits/edit.ts';
import { editRows } from '../edits/rows.ts';
import { listOf } from '../math/lists.ts';
import { toTriple } from '../math/types.ts';
import { bindPositions } from '../model/mesh/bind-space.ts';
import { partOf } from '../model/document.ts';
import { vertexTree } from '../model/mesh/mirror-plane.ts';
import type { Row } from '../model/rows.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { isRigid } from '../weights/bound-bones.ts';

/** Changes each vertex's own row in place. Its seam twins get the result too. */
export const repairRows =
  (vertices: Uint32Array, rule: (row: Row, facts: MapFacts) => void): Edit =>
  (doc) => {
    const { leaders } = seamsOf(doc.model);
    const faulty = new Map(Array.from(vertices, (vertex) => [leaders[vertex], vertex]));
    return editRows(doc, vertices, (leader, values) => {
      const row = values.row(leader);
      for (const name of row.keys()) row.set(name, values.value(name, faulty.get(leader)!));
      rule(row, values);
      return row;
    });
  };

/** Gives each vertex the values of the nearest skinned one that is not among them, preferring its own mesh. */
export const fillFromNearest =
  (vertices: Uint32Array): Edit =>
  (doc) => {
    const { model } = doc;
    const empty = new Set(vertices);
    const rigid = model.bindings.map((_, binding) => isRigid(doc, binding));
    const { twins } = seamsOf(model);
    const nearest = (leader: number, allowed: (other: number) => boolean): number =>
      vertexTree(model).nearest(
        toTriple(bindPositions(model), 3 * leader),
        Number.MAX_SAFE_INTEGER,
        (other) => (!empty.has(other) && allowed(other) ? 0 : Infinity),
      );
    // Without this, a mesh with no weights at all would search the whole tree for each of its vertices.
    const hasWeights = model.parts.filter(({ firstVertex, vertexCount, binding }) => {
      for (let i = 0; i < vertexCount && !rigid[binding]; i++) if (!empty.has(firstVertex + i)) return true;
      return false;
    });
    if (hasWeights.length === 0) return doc;
    return editRows(doc, vertices, (leader, values) => {
      const part = partOf(model, leader);
      const source =
        listOf(twins, leader).find((twin) => !empty.has(twin)) ??
        nearest(leader, (other) =>
          hasWeights.includes(part) ? partOf(model, other) === part : !rigid[partOf(model, other).binding],
        );
      const names = [...values.row(leader).keys(), ...values.row(source).keys()];
      return names.map((name) => [name, values.value(name, source)]);
    });
  };
