// What the artist should know about a finished stroke.
import { MirrorFamilies } from '../edits/mirror-families.ts';
import { poorMatch, standInText } from '../edits/mirror-shortfalls.ts';
import type { PaintOptions } from '../edits/paint.ts';
import { TOTAL_IS_ONE, verify, type Claim } from '../edits/shortfalls.ts';
import { NO_MAP, Values } from '../edits/values.ts';
import { listOf } from '../math/lists.ts';
import type { Document } from '../model/document.ts';
import { vertexPairsOf } from '../model/mesh/mirror-pairs.ts';
import { seamsOf } from '../model/mesh/seams.ts';
import { bonesOf } from '../model/skeleton/bones.ts';

const WAS_PAINTED: Claim = {
  failure: 'Nothing was painted',
  holds: ({ leader, values }) => !values.blockingCarrier(leader),
  reason: () => 'a rigid part cannot take weights',
};

/** Sentences, or none if the stroke did all that it seemed to. `doc` is as the stroke has left it. */
export function strokeRemarks(
  doc: Document,
  map: string,
  touched: ReadonlySet<number>,
  { mirror, autoNormalize }: PaintOptions,
): string[] {
  if (touched.size === 0) return [];
  const reached = mirror ? [...touched, ...imagesOf(doc, touched)] : touched;
  const claims = autoNormalize ? [WAS_PAINTED, TOTAL_IS_ONE] : [WAS_PAINTED];
  return [
    ...inactiveRemark(doc, map),
    ...claims.flatMap((claim) => verify(doc, reached, claim)).map(({ text }) => text),
    ...(mirror ? mirrorRemarks(doc, map, touched) : []),
  ];
}

function imagesOf(doc: Document, vertices: ReadonlySet<number>): number[] {
  const { leaders } = seamsOf(doc.model);
  const { images } = vertexPairsOf(doc);
  return [...vertices].flatMap((vertex) => [...listOf(images, leaders[vertex])]);
}

function inactiveRemark(doc: Document, map: string): string[] {
  const users = bonesOf(doc).byMap.get(map);
  if (!users || users.some(({ active }) => active)) return [];
  return [`"${users[0].name}" is inactive, so that paint moves nothing until it is active again.`];
}

function mirrorRemarks(doc: Document, name: string, touched: ReadonlySet<number>): string[] {
  const values = new Values(doc);
  const families = new MirrorFamilies(doc, values);
  const map = values.numberOf(name);
  const opposite = families.oppositeOf(map);
  if (opposite === NO_MAP) return [`Not mirrored: "${name}" has no partner on the other side.`];
  const other = values.nameOf(opposite);
  if (values.isLocked(opposite)) return [`Not mirrored: "${other}" is locked.`];

  const remarks = families.isPaired(map) ? [] : [`${standInText(new Set([name]), new Set([other]))}.`];
  const { sources } = vertexPairsOf(doc);
  const unmatched = [...touched].filter((vertex) => sources[vertex] < 0).length;
  if (unmatched === 0) return remarks;
  remarks.push(`${unmatched} of the ${touched.size} painted vertices have no mirror image.`);
  return remarks.concat(poorMatch(doc) ?? []);
}
