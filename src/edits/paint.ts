import type { Brush, Dab } from '../brushes/brushes.ts';
import { normalizeRow } from '../brushes/row-rules.ts';
import { listOf } from '../math/lists.ts';
import { clamp } from '../math/scalar.ts';
import type { Document } from '../model/document.ts';
import { mirroredMap, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import type { Row } from '../model/rows.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import type { Edit } from './edit.ts';
import { editRows, requireUnlocked } from './rows.ts';

export interface PaintOptions {
  /** The brush's own number. */
  readonly setting?: number;
  readonly inverted?: boolean;
  /** Stops at 0 and 1. A value that is already outside is not pushed further. */
  readonly bounded?: boolean;
  readonly autoNormalize?: boolean;
  readonly mirror?: boolean;
}

export const paint =
  (map: string, brush: Brush, dab: Dab, options: PaintOptions = {}): Edit =>
  (doc) => {
    requireUnlocked(doc, map);
    const {
      setting = brush.setting?.initial ?? 0,
      inverted = false,
      bounded,
      autoNormalize,
      mirror,
    } = options;
    const amounts = spreadDab(doc, map, dab, mirror);
    return editRows(doc, amounts.keys(), (leader, values) => {
      const row: Row = autoNormalize ? values.row(leader) : new Map();
      const painted = [...amounts.get(leader)!].filter(([name]) => !values.isLocked(name));
      for (const [name, amount] of painted) {
        const value = values.value(name, leader);
        const next = brush.paint({
          value,
          amount,
          setting,
          inverted,
          around: () => values.around(name, leader),
        });
        row.set(name, bounded || autoNormalize ? clamp(next, Math.min(value, 0), Math.max(value, 1)) : next);
      }
      if (autoNormalize)
        normalizeRow(
          row,
          values,
          painted.map(([name]) => name),
        );
      return row;
    });
  };

/** By seam leader, then by map. Where a dab overlaps its own mirror image, the stronger of the two counts. */
function spreadDab(doc: Document, map: string, dab: Dab, mirror?: boolean): Map<number, Map<string, number>> {
  const { leaders } = seamsOf(doc.model);
  const amounts = new Map<number, Map<string, number>>();
  const add = (vertex: number, name: string, amount: number): void => {
    const byMap = amounts.get(leaders[vertex]) ?? new Map<string, number>();
    amounts.set(leaders[vertex], byMap.set(name, Math.max(amount, byMap.get(name) ?? 0)));
  };
  const otherMap = mirror ? mirroredMap(doc, map) : undefined;
  for (const [vertex, amount] of dab) {
    add(vertex, map, amount);
    if (otherMap === undefined) continue;
    for (const image of listOf(vertexPairsOf(doc).images, leaders[vertex])) add(image, otherMap, amount);
  }
  return amounts;
}
