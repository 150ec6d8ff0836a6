import type { Brush, Dab } from '../brushes/brushes.ts';
import { normalizeRow } from '../brushes/row-rules.ts';
import { listOf } from '../math/lists.ts';
import { clamp } from '../math/scalar.ts';
import type { Document } from '../model/document.ts';
import { mirroredMap, vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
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

/** How much of the brush one map gets, by seam leader. */
type Amounts = Map<number, number>;

export const paint =
  (name: string, brush: Brush, dab: Dab, options: PaintOptions = {}): Edit =>
  (doc) => {
    requireUnlocked(doc, name);
    const { setting = brush.setting?.initial ?? 0, inverted = false, bounded, autoNormalize } = options;
    const amountsByName = spreadDab(doc, name, dab, options.mirror);
    const leaders = [...amountsByName.values()].flatMap((amounts) => [...amounts.keys()]);
    return editRows(doc, leaders, (values) => {
      const targets = [...amountsByName]
        .map(([target, amounts]) => ({ map: values.numberOf(target), amounts }))
        .filter(({ map }) => !values.isLocked(map));
      return (leader, row) => {
        if (autoNormalize) values.read(leader, row);
        const painted: number[] = [];
        for (const { map, amounts } of targets) {
          const amount = amounts.get(leader);
          if (amount === undefined) continue;
          const value = values.value(map, leader);
          const around = (): number => values.around(map, leader);
          const next = brush.paint({ value, amount, setting, inverted, around });
          row.set(map, bounded || autoNormalize ? clamp(next, Math.min(value, 0), Math.max(value, 1)) : next);
          painted.push(map);
        }
        if (autoNormalize) normalizeRow(row, values, painted);
      };
    });
  };

/** By map name. Where a dab overlaps its own mirror image, the stronger of the two counts. */
function spreadDab(doc: Document, name: string, dab: Dab, mirror?: boolean): Map<string, Amounts> {
  const { leaders } = seamsOf(doc.model);
  const add = (amounts: Amounts, vertex: number, amount: number): void => {
    const leader = leaders[vertex];
    amounts.set(leader, Math.max(amount, amounts.get(leader) ?? 0));
  };
  const own: Amounts = new Map();
  for (const [vertex, amount] of dab) add(own, vertex, amount);
  const amountsByName = new Map([[name, own]]);

  const partner = mirror ? mirroredMap(doc, name) : undefined;
  if (partner === undefined) return amountsByName;
  const mirrored: Amounts = amountsByName.get(partner) ?? new Map();
  const { images } = vertexPairsOf(doc);
  for (const [vertex, amount] of dab) {
    for (const image of listOf(images, leaders[vertex])) add(mirrored, image, amount);
  }
  return amountsByName.set(partner, mirrored);
}
