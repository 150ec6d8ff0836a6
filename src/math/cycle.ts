/**
 * The points of a cycle, in order, or undefined if there is none. `edges` lists where each point leads. It keeps its
 * own stack, since a trail may be as long as the graph.
 */
export function findCycle(edges: readonly (readonly number[])[]): number[] | undefined {
  const edgesTried = new Uint32Array(edges.length);
  const isOnTrail = new Uint8Array(edges.length);
  for (const start of edges.keys()) {
    const trail = [start];
    while (trail.length > 0) {
      const point = trail.at(-1)!;
      if (edgesTried[point] === edges[point].length) {
        isOnTrail[trail.pop()!] = 0;
        continue;
      }
      isOnTrail[point] = 1;
      const next = edges[point][edgesTried[point]++];
      if (isOnTrail[next]) return trail.slice(trail.indexOf(next));
      trail.push(next);
    }
  }
  return undefined;
}
