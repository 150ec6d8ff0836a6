import { DEGREE } from '../../math/scalar.ts';
import type { Model } from '../document.ts';
import { Quads } from './quads.ts';
import { seamsOf } from './seams.ts';

/** Among triangles, which have no opposite edge, a loop goes on only while it turns less than this. */
const SHARPEST_TURN = 35 * DEGREE;

export type Edge = readonly [number, number];

/**
 * The seam leaders on the loop through the first of `edges` that is no diagonal of a quad. The loop goes straight
 * across each vertex with four edges, and ends at a pole or a border. From an edge of a border, it follows that.
 */
export function edgeLoop(model: Model, edges: readonly Edge[]): Set<number> {
  const { leaders } = seamsOf(model);
  const quads = new Quads(model);
  const start = edges
    .map(([from, to]): Edge => [leaders[from], leaders[to]])
    .find(([from, to]) => from !== to && !quads.isDiagonal(from, to));
  const loop = new Set(start);
  if (!start) return loop;
  const walked = new Set<string>();
  for (let [from, at] of [start, start.toReversed()]) {
    // A loop may cross itself, so it has closed only when it comes to an edge again.
    while (!walked.has(`${from} ${at}`)) {
      walked.add(`${from} ${at}`);
      loop.add(at);
      const next = nextOnLoop(quads, from, at);
      if (next === undefined) break;
      [from, at] = [at, next];
    }
  }
  return loop;
}

function nextOnLoop(quads: Quads, from: number, at: number): number | undefined {
  if (quads.isBusy(at)) return undefined;
  const onward = quads.neighbours(at).filter((other) => other !== from);
  const isBorder = (other: number): boolean => quads.cornersBeside(at, other).length === 1;
  // A border ends at the corner of a sheet, where only one face is.
  if (isBorder(from)) return onward.length > 1 ? onward.find(isBorder) : undefined;
  if (onward.some(isBorder)) return undefined;

  const beside = quads.cornersBeside(at, from).map((corner) => pastDiagonal(quads, at, from, corner));
  const ahead = onward.filter((other) => !beside.includes(other));
  if (onward.length === 3 && ahead.length === 1) return ahead[0];
  if (quads.hasOnlyQuads(at)) return undefined;
  const turnTo = (other: number): number => Math.PI - quads.angle(at, from, other);
  return onward.filter((other) => turnTo(other) < SHARPEST_TURN).sort((a, b) => turnTo(a) - turnTo(b))[0];
}

/** Going round `at` from its neighbour `from` by way of `corner`, the next neighbour along a real edge. */
function pastDiagonal(quads: Quads, at: number, from: number, corner: number): number | undefined {
  if (!quads.isDiagonal(at, corner)) return corner;
  return quads.cornersBeside(at, corner).find((other) => other !== from);
}
