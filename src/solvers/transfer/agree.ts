// Chooses one candidate for each vertex, so that their own costs and the discord along edges are least together. So
// a sleeve keeps to its arm, even where the chest is closer. The method is sequential tree-reweighted message passing.
import type { OnProgress } from '../../model/progress.ts';
import { SLOTS, type Candidates } from './candidates.ts';
import { edgeLength } from './edges.ts';

const SWEEPS = 6;
/** What an edge counts for, beside a vertex. */
const EDGE_WEIGHT = 0.5;
const MOST_FOR_DENSITY = 9;

/** For each target vertex its slot, or -1. Neighbours should be close together in `vertices`. */
export function chooseCandidates(
  candidates: Candidates,
  vertices: Uint32Array,
  onProgress: OnProgress,
): Int32Array {
  const { target, counts, costs } = candidates;
  const { starts, items } = target.edges;
  const ranks = new Int32Array(counts.length).fill(-1);
  const order = vertices.filter((vertex) => counts[vertex] > 0);
  order.forEach((vertex, rank) => (ranks[vertex] = rank));
  /** For each end of each edge, what the other end says each candidate here would cost it. */
  const messages = new Float32Array(SLOTS * items.length);
  const otherEnds = otherEndsOf(candidates);
  const beliefs = new Float64Array(SLOTS);

  // A dense mesh has more vertices for each edge that a border between choices crosses, so its edges count for more.
  const weightOf = (length: number): number =>
    EDGE_WEIGHT * Math.min(1 + (2 * candidates.slack) / length, MOST_FOR_DENSITY);

  function send(vertex: number, way: number): void {
    const first = vertex * SLOTS;
    let ahead = 0;
    let behind = 0;
    for (let k = 0; k < counts[vertex]; k++) beliefs[k] = costs[first + k];
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      if (ranks[items[i]] < 0) continue;
      if (ranks[items[i]] > ranks[vertex]) ahead++;
      else behind++;
      for (let k = 0; k < counts[vertex]; k++) beliefs[k] += messages[SLOTS * i + k];
    }
    const share = 1 / Math.max(ahead, behind);
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      const other = items[i];
      if (counts[other] < 2 || way * (ranks[other] - ranks[vertex]) < 0) continue;
      const length = edgeLength(target, vertex, other);
      const weight = weightOf(length);
      const sent = SLOTS * otherEnds[i];
      let least = Infinity;
      for (let j = 0; j < counts[other]; j++) {
        let cost = Infinity;
        for (let k = 0; k < counts[vertex]; k++) {
          const own = share * beliefs[k] - messages[SLOTS * i + k];
          if (own < cost)
            cost = Math.min(cost, own + weight * candidates.discord(first + k, other * SLOTS + j, length));
        }
        messages[sent + j] = cost;
        least = Math.min(least, cost);
      }
      for (let j = 0; j < counts[other]; j++) messages[sent + j] -= least;
    }
  }

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const way = sweep % 2 === 0 ? 1 : -1;
    for (let i = 0; i < order.length; i++) send(order[way > 0 ? i : order.length - 1 - i], way);
    onProgress((sweep + 1) / SWEEPS);
  }

  // Each vertex now answers to the neighbours that have chosen, and to the messages of those that have not.
  const chosen = new Int32Array(counts.length).fill(-1);
  for (const vertex of order) {
    let least = Infinity;
    for (let k = 0; k < counts[vertex]; k++) {
      const slot = vertex * SLOTS + k;
      let cost = costs[slot];
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        const length = edgeLength(target, vertex, items[i]);
        const other = chosen[items[i]];
        cost +=
          other < 0 ? messages[SLOTS * i + k] : weightOf(length) * candidates.discord(slot, other, length);
      }
      if (cost >= least) continue;
      least = cost;
      chosen[vertex] = slot;
    }
  }
  return chosen;
}

/** For each item in the lists of neighbours, the item of the same edge in that neighbour's list. */
function otherEndsOf({ target: { edges } }: Candidates): Uint32Array {
  const { starts, items } = edges;
  // Each vertex first collects who lists it, and at which item. It has as many of those as it has neighbours.
  const owners = new Uint32Array(items.length);
  const listedAt = new Uint32Array(items.length);
  const next = starts.slice();
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      owners[next[items[i]]] = vertex;
      listedAt[next[items[i]]++] = i;
    }
  }
  const otherEnds = new Uint32Array(items.length);
  const itemOf = new Uint32Array(starts.length);
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) itemOf[owners[i]] = listedAt[i];
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) otherEnds[i] = itemOf[items[i]];
  }
  return otherEnds;
}
