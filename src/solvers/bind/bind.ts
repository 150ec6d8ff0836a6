// Automatic weights. docs/bind.md describes the stages.
import type { Document } from '../../model/document.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { boneParents, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { diffuse, type Diffusion } from '../geometry/diffuse.ts';
import { InfluenceTable } from '../geometry/influence-table.ts';
import { readSolution } from '../geometry/solution-table.ts';
import { presentSolution } from '../solution.ts';
import { bindingBonesOf, type BindingBones } from './binding-bones.ts';
import { bodyOf } from './body.ts';
import { eyeShellsOf } from './eyes.ts';
import { heatOf, type Heat } from './heat.ts';
import { attachOutliers } from './outliers.ts';
import { piecesOf, stiffen, type Piece } from './pieces.ts';
import { segmentsOf } from './segments.ts';
import { closeStitches, stitch } from './stitches.ts';

/** The most bones that a vertex gets, whatever the influence limit. */
const WIDTH = 8;
/** This is taken off every weight, so that a bone's reach ends smoothly and does not trail across the body. */
const FADE = 0.05;
/** How many times more firmly a garment is held to the skin beneath it than it would be to a bone. */
const FOLLOWING = 20;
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
  { bones: chosen, blends = true }: BindOptions = {},
  onProgress: OnProgress = ignoreProgress,
): Bound {
  const body = bodyOf(doc.model);
  const { bones, controls } = bindingBonesOf(doc, chosen);
  const eyes = eyeShellsOf(skeletonOf(doc), body, bones);
  const segments = segmentsOf(doc, body, bones, new Set([...controls, ...eyes.keys()]));
  const heat = heatOf(body, leaders, segments, eyes, progressBetween(onProgress, PREPARED, HELD));

  const isSolved = new Uint8Array(body.areas.length);
  for (const leader of leaders) isSolved[leader] = 1;
  const weights = new InfluenceTable(isSolved.length, WIDTH);
  const others = body.shells.items.filter((leader) => !isSolved[leader]);
  if (blends) readSolution(presentSolution(doc, others), weights);
  copyRows(heat.targets, weights, leaders);

  const stitched = stitch(body, leaders, heat.linings, kinTest(doc, weights));
  const { graph } = stitched;
  const spreading = { graph, nodes: leaders, holds: heat.holds, targets: weights, width: WIDTH };
  copyRows(diffuse(spreading, progressBetween(onProgress, HELD, SPREAD)), weights, leaders);
  for (const leader of leaders) fade(weights, leader);

  // The skin beneath is followed only where it agrees about the limb. Its present weights may be the very fault, or
  // be on bones that were not chosen.
  const liesOverSkin = (leader: number): boolean => {
    let agrees = false;
    heat.sight.forEachBeneath(leader, (other) => {
      if (chosen && !isSolved[other]) return;
      weights.forEach(other, (bone) => (agrees ||= bone === strongestOf(weights, leader)));
    });
    return agrees;
  };
  const pieces = piecesOf(body, stitched, isSolved, liesOverSkin);
  const worn = pieces.filter(({ isWorn }) => isWorn);
  const wornLeaders = Uint32Array.from(worn.flatMap((piece) => [...piece.leaders]));
  const followers = wornLeaders.filter(liesOverSkin);

  const stiffens = (piece: Piece): boolean => stiffen(body, segments, piece, weights);
  const rigidBeneath = pieces.filter((piece) => !piece.isWorn && stiffens(piece));
  follow({ ...spreading, nodes: wornLeaders }, followers, heat, progressBetween(onProgress, SPREAD, 1));
  closeStitches(body, stitched, weights);
  const rigid = [
    ...rigidBeneath,
    ...worn.filter(stiffens),
    ...attachOutliers(body, segments, pieces, weights),
  ];
  return { weights, bones, controls, rigidPieces: new Set(rigid).size };
}

const strongestOf = ({ bones, width }: InfluenceTable, leader: number): number => bones[leader * width];

/** Says whether two vertices are mainly on one bone, or on a parent and its child. */
function kinTest(doc: Document, weights: InfluenceTable): (leader: number, other: number) => boolean {
  const parents = boneParents(skeletonOf(doc));
  return (leader, other) => {
    const a = strongestOf(weights, leader);
    const b = strongestOf(weights, other);
    return !weights.isEmpty(other) && (a === b || parents[a] === b || parents[b] === a);
  };
}

/** Spreads the weights of worn pieces again, in place, with the `followers` held to the skin beneath them. */
function follow(spreading: Diffusion, followers: Uint32Array, { sight }: Heat, onProgress: OnProgress): void {
  if (followers.length === 0) return;
  const { targets: weights, nodes } = spreading;
  const beneath = new InfluenceTable(weights.count, WIDTH);
  const holds = spreading.holds.slice();
  for (const leader of followers) {
    sight.forEachBeneath(leader, (other, share) =>
      weights.forEach(other, (bone, weight) => beneath.add(leader, bone, share * weight)),
    );
    beneath.normalize(leader);
    holds[leader] *= FOLLOWING;
  }
  copyRows(beneath, weights, followers);
  copyRows(diffuse({ ...spreading, holds }, onProgress), weights, nodes);
}

/** Where `from` is empty, `to` keeps what it has. */
function copyRows(from: InfluenceTable, to: InfluenceTable, leaders: Uint32Array): void {
  for (const leader of leaders) {
    if (from.isEmpty(leader)) continue;
    to.clear(leader);
    from.forEach(leader, (bone, weight) => to.insert(leader, bone, weight));
  }
}

function fade(table: InfluenceTable, leader: number): void {
  const { weights, width } = table;
  for (let slot = leader * width; slot < (leader + 1) * width; slot++)
    weights[slot] = Math.max(weights[slot] - FADE, 0);
  table.normalize(leader);
}
