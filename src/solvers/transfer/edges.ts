// Ways along the edges of a surface.
import { MinQueue } from '../../math/min-queue.ts';
import type { Surface } from '../geometry/surface.ts';

export function edgeLength({ positions }: Surface, a: number, b: number): number {
  return Math.sqrt(
    (positions[3 * a] - positions[3 * b]) ** 2 +
      (positions[3 * a + 1] - positions[3 * b + 1]) ** 2 +
      (positions[3 * a + 2] - positions[3 * b + 2]) ** 2,
  );
}

/** Divides some vertices into the groups that edges among them join. Each group is in breadth-first order. */
export function patchesOf({ edges, areas }: Surface, vertices: Uint32Array): Uint32Array[] {
  const isWaiting = new Uint8Array(areas.length);
  for (const vertex of vertices) isWaiting[vertex] = 1;
  const order = new Uint32Array(vertices.length);
  const patches: Uint32Array[] = [];
  let count = 0;
  const take = (vertex: number): void => {
    if (isWaiting[vertex] === 0) return;
    isWaiting[vertex] = 0;
    order[count++] = vertex;
  };
  for (const start of vertices) {
    const first = count;
    take(start);
    for (let at = first; at < count; at++)
      for (let i = edges.starts[order[at]]; i < edges.starts[order[at] + 1]; i++) take(edges.items[i]);
    if (count > first) patches.push(order.subarray(first, count));
  }
  return patches;
}

/**
 * Spreads `ranges` in place, from the vertices that have one above 0 to those that `passes` lets through. Each edge
 * uses up its length. So a vertex ends with a range above 0 if it is within that of any other.
 */
export function spreadRanges(
  surface: Surface,
  ranges: Float64Array,
  passes: (vertex: number) => boolean,
): void {
  const { starts, items } = surface.edges;
  const queue = new MinQueue<number>();
  const isSettled = new Uint8Array(ranges.length);
  ranges.forEach((range, vertex) => {
    if (range > 0) queue.push(vertex, -range);
  });
  for (let vertex = queue.pop(); vertex !== undefined; vertex = queue.pop()) {
    if (isSettled[vertex]) continue;
    isSettled[vertex] = 1;
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      const left = ranges[vertex] - edgeLength(surface, vertex, items[i]);
      if (left <= ranges[items[i]] || !passes(items[i])) continue;
      ranges[items[i]] = left;
      queue.push(items[i], -left);
    }
  }
}
