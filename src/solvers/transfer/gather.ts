// Finds candidates: first each vertex by itself, and then by following those of its neighbours.
import type { OnProgress } from '../../model/progress.ts';
import { Hit } from '../geometry/triangle-hit.ts';
import { SLOTS, type Candidates } from './candidates.ts';
import { walkToFoot } from './foot.ts';
import { edgeLength } from './edges.ts';

/** A ray is followed through this many layers of the source. */
const MOST_LAYERS = 3;
const SPREADING_SWEEPS = 2;
/** A vertex with a candidate that goes this well with its neighbour's has no need to follow that one. */
const ALREADY_FOLLOWED = 0.4;
/** A candidate that costs this much more than the cheapest of its vertex is not followed. */
const HOPELESS = 1.5;
const PROGRESS_STEP = 4096;

export interface Search {
  /** Target seam leaders, with neighbours close together. */
  readonly vertices: Uint32Array;
  /** How far from a vertex a candidate may be. */
  readonly reach: number;
  /** Whether a target vertex may take weights from a corner of the source. */
  readonly allows?: (vertex: number, corner: number) => boolean;
}

export function gatherCandidates(
  candidates: Candidates,
  { vertices, reach, allows }: Search,
  onProgress: OnProgress,
): void {
  const { source, target, counts, costs } = candidates;
  const { starts, items } = target.edges;
  const point = new Float64Array(3);
  const direction = new Float64Array(3);
  const hit = new Hit();
  let vertex = 0;
  let passed = 0;
  const isAllowed = ({ triangle }: Hit): boolean => !allows || allows(vertex, source.corners[3 * triangle]);
  const isNextLayer = (found: Hit): boolean => found.distance > passed && isAllowed(found);
  const offerFoot = (): void => {
    walkToFoot(source, point, hit);
    if (isAllowed(hit)) candidates.offer(vertex, hit, reach);
  };

  function look(): void {
    if (!source.tree.closest(point, reach, hit)) return;
    offerFoot();
    for (const way of [-1, 1]) {
      for (let axis = 0; axis < 3; axis++) direction[axis] = way * target.normals[3 * vertex + axis];
      passed = 0;
      for (let layer = 0; layer < (way < 0 ? MOST_LAYERS : 1); layer++) {
        if (!source.tree.cast(point, direction, reach, hit, isNextLayer)) break;
        passed = hit.distance;
        offerFoot();
      }
    }
  }

  function isFollowed(slot: number, length: number): boolean {
    for (let own = vertex * SLOTS; own < vertex * SLOTS + counts[vertex]; own++)
      if (candidates.discord(own, slot, length) < ALREADY_FOLLOWED) return true;
    return false;
  }

  function followNeighbours(): void {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      const first = items[i] * SLOTS;
      const end = first + counts[items[i]];
      const length = edgeLength(target, vertex, items[i]);
      let cheapest = Infinity;
      for (let slot = first; slot < end; slot++) cheapest = Math.min(cheapest, costs[slot]);
      for (let slot = first; slot < end; slot++) {
        if (costs[slot] > cheapest + HOPELESS || isFollowed(slot, length)) continue;
        candidates.read(slot, hit);
        offerFoot();
      }
    }
  }

  for (let sweep = 0; sweep <= SPREADING_SWEEPS; sweep++) {
    for (let i = 0; i < vertices.length; i++) {
      if (i % PROGRESS_STEP === 0) onProgress((sweep + i / vertices.length) / (SPREADING_SWEEPS + 1));
      vertex = vertices[sweep % 2 === 0 ? i : vertices.length - 1 - i];
      for (let axis = 0; axis < 3; axis++) point[axis] = target.positions[3 * vertex + axis];
      if (sweep === 0) look();
      else followNeighbours();
    }
  }
}
