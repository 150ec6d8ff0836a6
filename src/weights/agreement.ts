import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { isBlended } from '../model/rig.ts';
import { PAGE_SIZE } from '../model/weight-map.ts';
import { allSourcesOf, type PageSources } from './influence-page.ts';

/** Weights stored in 8 bits can miss a total of 1 by this much. */
const TOLERANCE = 0.005;

/** A blended bone changes no total, and does the same in every state. */
const addsToTotals = (bone: Bone): boolean => bone.active && !isBlended(bone);

/** Whether every weighted vertex already sums to 1, so that normalizing changes nothing and B equals C. */
export function alreadyNormalized(doc: Document): boolean {
  const { all, byNode } = bonesOf(doc);
  if (all.some((bone) => addsToTotals(bone) && (bone.map === null || bone.state !== null))) return false;
  return allSourcesOf(doc).every((sources) =>
    sumsToOne(sources.filter(([bone]) => addsToTotals(byNode.get(bone)!))),
  );
}

const totals = new Float32Array(PAGE_SIZE);

function sumsToOne(sources: PageSources): boolean {
  totals.fill(0);
  for (const [, { offsets, values }] of sources) {
    // A negative value is treated differently whatever the total.
    for (let i = 0; i < offsets.length; i++) totals[offsets[i]] += values[i] < 0 ? NaN : values[i];
  }
  let answer = true;
  for (let i = 0; i < PAGE_SIZE; i++) answer &&= totals[i] === 0 || Math.abs(totals[i] - 1) <= TOLERANCE;
  return answer;
}
