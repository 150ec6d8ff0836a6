// Divides the weight of a segment's bones among their twist joints. No other bone's weight changes, and no total.
import { vec3d } from 'wgpu-matrix';
import { segmentOf, type Segment, type Twist } from '../../constraints/corrective/twist.ts';
import { editRows, type RowRule } from '../../edits/rows.ts';
import type { Values } from '../../edits/values.ts';
import { clamp } from '../../math/scalar.ts';
import { toTriple, type Vec3 } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { bindPositions } from '../../model/mesh/bind-space.ts';
import { seamsOf } from '../../model/mesh/seams.ts';
import { shellsOf } from '../../model/mesh/shells.ts';
import type { Row } from '../../model/rows.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { isWithin, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { influencesIn, type Bounds } from './joint.ts';

/** The twist does not change within this share of the segment's length from either end. */
const MARGIN = 0.1;
/** Where the bones beyond one end have this much of a vertex, it twists wholly as they do. */
const FULL_PULL = 1 / 3;
/** A separate shell that is shorter than this share of the segment, such as a buckle or a bracelet, turns as one. */
const SMALL_SHELL = 1 / 3;
/** A smaller part of a bone's weight is not worth an influence. */
const SLIVER = 0.02;

/** 0 at the segment's head and 1 at its tail. */
export function placeAlong({ head, tail }: Segment, point: Vec3): number {
  const axis = vec3d.subtract(tail, head);
  return vec3d.dot(vec3d.subtract(point, head), axis) / vec3d.lengthSq(axis);
}

/** The share of the twist that belongs at a place along the segment. */
export const shareAt = (along: number, at: Twist['at']): number =>
  clamp(((at === 'end' ? along : 1 - along) - MARGIN) / (1 - 2 * MARGIN), 0, 1);

/** The inverse of `shareAt`, continued beyond 0 and 1. */
export function placeOfShare(share: number, at: Twist['at']): number {
  const along = MARGIN + share * (1 - 2 * MARGIN);
  return at === 'end' ? along : 1 - along;
}

/** A map that takes one share of the twist. */
interface Step {
  readonly map: number;
  readonly share: number;
}

/** A piece's own map, and where its weight can go, by ascending share. */
interface Ladder {
  readonly map: number;
  readonly steps: readonly Step[];
}

/** Skin on which the joints already have weight is left alone, so paint on them is kept. */
export function weighTwist(
  doc: Document,
  twist: Twist,
  skin: Uint32Array,
  { strengths, limit }: Bounds,
): Document {
  const segment = segmentOf(doc, twist);
  const places = placesOf(doc, segment, skin);
  const ruleFor = (values: Values): RowRule => {
    const ladders = laddersOf(doc, twist, segment, values);
    const jointMaps = ladders.flatMap(({ map, steps }) =>
      steps.map((step) => step.map).filter((one) => one !== map),
    );
    const pulls = pullsOf(doc, twist, segment, values);
    return (leader, row) => {
      values.read(leader, row);
      if (jointMaps.some((map) => row.get(map) !== 0)) return row.clear();
      const total = row.sum((value, map) => Math.max(value, 0) * values.uses(map));
      if (total === 0) return row.clear();
      const pull = row.sum((value, map) => Math.max(value, 0) * (pulls[map] ?? 0)) / (FULL_PULL * total);
      const even = shareAt(places.get(leader)!, twist.at);
      const share = even + clamp(pull, -1, 1) * (pull > 0 ? 1 - even : even);
      divide(row, ladders, share * strengths[leader], limit - influencesIn(row, values));
    };
  };
  return editRows(
    doc,
    skin.filter((leader) => strengths[leader] > 0),
    ruleFor,
  );
}

/** Each piece's weight goes to the two steps around `share`, or to the nearer one once there is no `room` for more influences. */
function divide(row: Row, ladders: readonly Ladder[], share: number, room: number): void {
  // The heaviest piece is the first to get room.
  for (const { map, steps } of ladders.toSorted((a, b) => row.get(b.map) - row.get(a.map))) {
    const weight = row.get(map);
    if (weight <= 0) continue;
    const lower = steps.findLast((step) => step.share <= share) ?? steps[0];
    const upper = steps.find((step) => step.share > share) ?? lower;
    let part = upper.share > lower.share ? (share - lower.share) / (upper.share - lower.share) : 0;
    if (room < 1 || Math.min(part, 1 - part) < SLIVER) part = Math.round(part);
    else room--;
    row.set(map, 0);
    row.set(lower.map, (1 - part) * weight);
    if (part > 0) row.set(upper.map, part * weight);
  }
}

function laddersOf(doc: Document, twist: Twist, { pieces, anchor }: Segment, values: Values): Ladder[] {
  const joints = twist.joints.map(({ bone, share }) => ({ bone: bonesOf(doc).byName.get(bone), share }));
  return pieces.flatMap((piece) => {
    const steps = joints.flatMap(({ bone, share }) =>
      bone?.parent === piece.node ? { map: values.numberOf(bone.map!), share } : [],
    );
    if (steps.length === 0) return [];
    const map = values.numberOf(piece.map!);
    if (piece === anchor) steps.push({ map, share: 0 });
    return { map, steps: steps.sort((a, b) => a.share - b.share) };
  });
}

/** By map: 1 for each bone that takes the whole twist, and −1 for each that takes none. The pieces count as 0. */
function pullsOf(doc: Document, twist: Twist, { pieces, neighbour }: Segment, values: Values): number[] {
  const skeleton = skeletonOf(doc);
  const twists = (node: number): boolean =>
    twist.at === 'end' ? isWithin(skeleton, neighbour, node) : !isWithin(skeleton, pieces[0].node, node);
  const pulls: number[] = [];
  for (const bone of bonesOf(doc).all) {
    if (bone.map === null || pieces.includes(bone)) continue;
    const map = values.numberOf(bone.map);
    pulls[map] = (twists(bone.node) ? 1 : -1) * values.uses(map);
  }
  return pulls;
}

/** For each of the seam leaders, its place along the segment. All of a small shell has the place of its middle. */
function placesOf(doc: Document, segment: Segment, skin: Uint32Array): Map<number, number> {
  const positions = bindPositions(doc.model);
  const { ofVertex, count } = shellsOf(doc.model);
  const { leaders } = seamsOf(doc.model);
  const places = new Map(
    Array.from(skin, (leader) => [leader, placeAlong(segment, toTriple(positions, 3 * leader))]),
  );
  const lows = new Float64Array(count).fill(Infinity);
  const highs = new Float64Array(count).fill(-Infinity);
  ofVertex.forEach((shell, vertex) => {
    if (shell < 0) return;
    // A shell that goes on beyond this skin is not small.
    const place = places.get(leaders[vertex]);
    lows[shell] = Math.min(lows[shell], place ?? -Infinity);
    highs[shell] = Math.max(highs[shell], place ?? Infinity);
  });
  for (const leader of skin) {
    const shell = ofVertex[leader];
    if (shell >= 0 && highs[shell] - lows[shell] < SMALL_SHELL)
      places.set(leader, (lows[shell] + highs[shell]) / 2);
  }
  return places;
}
