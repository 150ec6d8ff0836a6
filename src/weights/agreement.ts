import { bonesOf, type Bones } from '../model/bones.ts';
import { derived } from '../model/derived.ts';
import type { Document } from '../model/document.ts';
import { EMPTY_MAP, forEachValue } from '../model/weight-map.ts';

/** Weights stored in 8 bits can miss a total of 1 by this much. */
const TOLERANCE = 0.005;

/** Whether every weighted vertex already sums to 1, so that normalizing changes nothing and B equals C. */
export const alreadyNormalized = (doc: Document): boolean =>
  checkTotals(doc.maps, bonesOf(doc), doc.model.vertexCount);

const checkTotals = derived((maps: Document['maps'], { all }: Bones, vertexCount: number): boolean => {
  const active = all.filter((bone) => bone.active);
  if (active.some(({ map, state }) => map === null || state !== null)) return false;
  const totals = new Float32Array(vertexCount);
  for (const { map } of active) {
    // A negative value is treated differently whatever the total.
    forEachValue(maps.get(map!) ?? EMPTY_MAP, (vertex, value) => (totals[vertex] += value < 0 ? NaN : value));
  }
  return totals.every((total) => total === 0 || Math.abs(total - 1) <= TOLERANCE);
});
