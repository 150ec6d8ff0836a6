// Automatic weights. docs/bind.md describes the stages.
import { listOf } from '../../math/lists.ts';
import type { Document } from '../../model/document.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { boneParents, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { diffuse } from '../geometry/diffuse.ts';
import { InfluenceTable } from '../geometry/influence-table.ts';
import { presentSolution } from '../solution.ts';
import { bindingBonesOf, type BindingBones } from './binding-bones.ts';
import { bodyOf, forEachCorner, type Body } from './body.ts';
import { eyeShellsOf } from './eyes.ts';
import { heatOf, type Heat } from './heat.ts';
import { areaOf, mostlyCovers, stiffen, type Piece } from './pieces.ts';
import { segmentsOf } from './segments.ts';
import { stitch, type Stitched } from './stitches.ts';

/** The most bones that a vertex gets, whatever the influence limit. */
const WIDTH = 8;
/** This is taken off every weight, so that a bone's reach ends smoothly and does not trail across the body. */
const FADE = 0.05;
/** How many times more firmly a garment is held to the skin beneath it than it would be to a bone. */
const FOLLOWING = 100;
/** The progress at which the bones are known, the vertices are held, and the weights have spread. */
const PREPARED = 0.2;
const HELD = 0.5;
const SPREAD = 0.85;

export interface BindOptions {
  /** By name. Without them, all that are not control bones. */
  readonly bones?: readonly string[];
  /** Whether to blend into the present weights of the vertices around and beneath. True by default. */
  readonly blends?: boolean;
}

export interface Bound extends BindingBones {
  /** By seam leader. None that was asked for is empty. */
  readonly weights: InfluenceTable;
  /** How many separate pieces were given one set of weights throughout. */
  readonly rigidPieces: number;
}

/** Weights for some seam leaders, from the bones and the shape of the mesh. */
export function bindVertices(
  doc: Document,
  leaders: Uint32Array,
  options: BindOptions = {},
  onProgress: OnProgress = ignoreProgress,
): Bound {
  const body = bodyOf(doc.model);
  const skeleton = skeletonOf(doc);
  const { bones, controls } = bindingBonesOf(doc, options.bones);
  const segments = segmentsOf(doc, body, bones, new Set(controls));
  const eyes = segments.map(({ bone }) => eyeShellsOf(skeleton, body, bone));
  const confinedTo = eyes.includes(undefined) ? eyes : [];
  const heat = heatOf(body, leaders, { segments, confinedTo }, progressBetween(onProgress, PREPARED, HELD));

  const isSolved = new Uint8Array(body.areas.length);
  for (const leader of leaders) isSolved[leader] = 1;
  const known = new InfluenceTable(isSolved.length, WIDTH);
  if (options.blends ?? true)
    readPresent(
      doc,
      body.shells.items.filter((leader) => !isSolved[leader]),
      known,
    );
  for (const leader of leaders)
    heat.targets.forEach(leader, (bone, weight) => known.insert(leader, bone, weight));

  const parents = boneParents(skeleton);
  const areKin = (a: number, b: number): boolean => a === b || parents[a] === b || parents[b] === a;
  const strongestOf = (table: InfluenceTable, leader: number): number => table.bones[leader * table.width];
  const stitched = stitch(
    body,
    leaders,
    (a, b) => !known.isEmpty(b) && areKin(strongestOf(known, a), strongestOf(known, b)),
  );
  const weights = spread(stitched, leaders, heat.holds, known, progressBetween(onProgress, HELD, SPREAD));
  for (const leader of leaders) copyRow(weights, known, leader);

  // The skin beneath is followed only where it agrees about the limb. Its present weights may be the very fault.
  const isFollowed = (leader: number): boolean => {
    let agrees = false;
    forEachBeneath(body, heat, leader, (other) => {
      if (isSolved[other] || !options.bones)
        known.forEach(other, (bone) => (agrees ||= bone === strongestOf(known, leader)));
    });
    return agrees;
  };
  const pieces = piecesOf(body, stitched, isSolved, isFollowed);
  const wholeArea = areaOf(body, body.shells.items);
  const stiffened = (some: readonly Piece[]): number =>
    some.filter(
      (piece) =>
        piece.leaders.length > 1 &&
        piece.leaders.every((leader) => isSolved[leader]) &&
        stiffen(body, piece, known, wholeArea),
    ).length;
  const worn = pieces.filter(({ isWorn }) => isWorn);
  const wornLeaders = Uint32Array.from(worn.flatMap((piece) => [...piece.leaders])).filter(
    (leader) => isSolved[leader],
  );
  const followers = wornLeaders.filter(isFollowed);

  for (const leader of leaders) fade(known, leader);
  let rigidPieces = stiffened(pieces.filter(({ isWorn }) => !isWorn));
  if (followers.length > 0) {
    const targets = new InfluenceTable(known.count, WIDTH);
    for (const leader of body.shells.items) copyRow(known, targets, leader);
    const holds = heat.holds.slice();
    for (const leader of followers) {
      targets.clear(leader);
      forEachBeneath(body, heat, leader, (other, share) =>
        known.forEach(other, (bone, weight) => targets.add(leader, bone, share * weight)),
      );
      targets.normalize(leader);
      holds[leader] *= FOLLOWING;
    }
    const followed = spread(stitched, wornLeaders, holds, targets, progressBetween(onProgress, SPREAD, 1));
    for (const leader of wornLeaders) copyRow(followed, known, leader);
  }
  rigidPieces += stiffened(worn);
  return { weights: known, bones, controls, rigidPieces };
}

const spread = (
  { graph }: Stitched,
  nodes: Uint32Array,
  holds: Float64Array,
  targets: InfluenceTable,
  onProgress: OnProgress,
): InfluenceTable => diffuse({ graph, nodes, holds, targets, width: WIDTH }, onProgress);

function readPresent(doc: Document, leaders: Uint32Array, table: InfluenceTable): void {
  const { starts, bones, weights } = presentSolution(doc, leaders);
  leaders.forEach((leader, place) => {
    for (let i = starts[place]; i < starts[place + 1]; i++) table.insert(leader, bones[i], weights[i]);
    table.normalize(leader);
  });
}

function copyRow(from: InfluenceTable, to: InfluenceTable, leader: number): void {
  if (from.isEmpty(leader)) return;
  to.clear(leader);
  from.forEach(leader, (bone, weight) => to.insert(leader, bone, weight));
}

function fade(table: InfluenceTable, leader: number): void {
  const { weights, width } = table;
  for (let slot = leader * width; slot < (leader + 1) * width; slot++)
    weights[slot] = Math.max(weights[slot] - FADE, 0);
  table.normalize(leader);
}

function forEachBeneath(
  body: Body,
  { beneath }: Heat,
  leader: number,
  visit: (other: number, share: number) => void,
): void {
  const triangle = beneath.triangles[leader];
  if (triangle >= 0) forEachCorner(body, { triangle, u: beneath.us[leader], v: beneath.vs[leader] }, visit);
}

function piecesOf(
  body: Body,
  stitched: Stitched,
  isSolved: Uint8Array,
  isFollowed: (leader: number) => boolean,
): Piece[] {
  const pieces: Piece[] = [];
  for (let piece = 0; piece + 1 < stitched.pieces.starts.length; piece++) {
    const leaders = listOf(stitched.pieces, piece);
    const solved = leaders.filter((leader) => isSolved[leader]);
    if (solved.length === 0) continue;
    pieces.push({
      leaders,
      isWorn: mostlyCovers(body, solved, isFollowed),
      isOpen: leaders.some((leader) => stitched.isOpen[leader]),
    });
  }
  return pieces;
}
