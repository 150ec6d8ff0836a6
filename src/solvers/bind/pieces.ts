// What each separate piece of a character is, and so how it should move: as skin, as cloth over skin, or rigidly.
import { boxDiagonal } from '../../math/geometry.ts';
import { Row } from '../../model/rows.ts';
import type { InfluenceTable } from '../geometry/influence-table.ts';
import { boxAround, type Body } from './body.ts';

/** A piece is worn if this share of its area lies over other shells. */
const WORN = 0.5;
/** A piece with this share of its weight on one bone belongs to that bone alone, unless it is cloth. */
const ONE_BONE = 0.8;
/** As a fraction of the model's size: a piece under this is a buckle, a tooth or an eye. */
const SMALL = 0.1;
/** A piece whose normals sum to under this share of its area goes right around something. */
const AROUND = 0.25;
/** A piece that shows less than this share of the area of all is a part of the character, and not the whole. */
const MINOR = 0.6;

export interface Piece {
  readonly leaders: Uint32Array;
  /** Whether it mostly lies over other shells. */
  readonly isWorn: boolean;
  /** Whether it has a border that is stitched to nothing. */
  readonly isOpen: boolean;
}

export function areaOf({ areas }: Body, leaders: Uint32Array): number {
  let area = 0;
  for (const leader of leaders) area += areas[leader];
  return area;
}

export const mostlyCovers = (
  body: Body,
  leaders: Uint32Array,
  covers: (leader: number) => boolean,
): boolean => areaOf(body, leaders.filter(covers)) > WORN * areaOf(body, leaders);

/** If the piece should be rigid, gives all of it the same weights, and returns true. */
export function stiffen(body: Body, piece: Piece, weights: InfluenceTable, wholeArea: number): boolean {
  const { leaders } = piece;
  const area = areaOf(body, leaders);
  if (area > MINOR * wholeArea) return false;
  const mean = new Row();
  for (const leader of leaders)
    weights.forEach(leader, (bone, weight) =>
      mean.set(bone, mean.get(bone) + (weight * body.areas[leader]) / area),
    );
  let strongest = mean.mapAt(0);
  mean.forEach((weight, bone) => (strongest = weight > mean.get(strongest) ? bone : strongest));

  const isSmall = boxDiagonal(boxAround(body, leaders)) < SMALL * body.size;
  const isCloth = piece.isWorn && piece.isOpen && (!isSmall || goesAround(body, leaders, area));
  const isOnOneBone = mean.get(strongest) > ONE_BONE;
  if (isCloth || !(isOnOneBone || (isSmall && piece.isWorn))) return false;
  for (const leader of leaders) {
    weights.clear(leader);
    if (isOnOneBone) weights.insert(leader, strongest, 1);
    else mean.forEach((weight, bone) => weights.insert(leader, bone, weight));
  }
  return true;
}

function goesAround({ normals, areas }: Body, leaders: Uint32Array, area: number): boolean {
  const sum = [0, 0, 0];
  for (const leader of leaders)
    for (let axis = 0; axis < 3; axis++) sum[axis] += areas[leader] * normals[3 * leader + axis];
  return Math.hypot(...sum) < AROUND * area;
}
