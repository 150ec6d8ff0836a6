import { buildLists, type Lists } from '../../math/lists.ts';

/** Nodes joined by links. Each node lists those it is linked to, once each, and every link is listed at both ends. */
export interface Graph extends Lists {
  /** For each item of the lists, how strongly it joins the two. Above 0. */
  readonly strengths: Float64Array;
}

export type AddLink = (a: number, b: number, strength: number) => void;

export const nodeCount = (graph: Graph): number => graph.starts.length - 1;

/**
 * Links between the same two nodes are summed, and a sum under `least` is raised to it. `fill` is called more than
 * once, and must add the same links each time.
 */
export function buildGraph(count: number, fill: (add: AddLink) => void, least = Number.MIN_VALUE): Graph {
  const { starts, items } = buildLists(count, (add) =>
    fill((a, b) => {
      add(a, b);
      add(b, a);
    }),
  );
  const strengths = new Float64Array(items.length);
  const next = starts.slice();
  fill((a, b, strength) => {
    strengths[next[a]++] = strength;
    strengths[next[b]++] = strength;
  });

  // Repeats are merged in place, so the lists only ever move toward the front.
  const placeOf = new Int32Array(count).fill(-1);
  let size = 0;
  for (let node = 0; node < count; node++) {
    const first = starts[node];
    starts[node] = size;
    for (let i = first; i < next[node]; i++) {
      const other = items[i];
      if (other === node) continue;
      if (placeOf[other] >= starts[node]) {
        strengths[placeOf[other]] += strengths[i];
      } else {
        placeOf[other] = size;
        items[size] = other;
        strengths[size++] = strengths[i];
      }
    }
  }
  starts[count] = size;
  for (let i = 0; i < size; i++) strengths[i] = Math.max(strengths[i], least);
  return { starts, items: items.slice(0, size), strengths: strengths.slice(0, size) };
}

/** Visits each link once. */
export function forEachLink({ starts, items, strengths }: Graph, visit: AddLink): void {
  for (let node = 0; node + 1 < starts.length; node++) {
    for (let i = starts[node]; i < starts[node + 1]; i++)
      if (items[i] > node) visit(node, items[i], strengths[i]);
  }
}
