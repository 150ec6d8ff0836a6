// Which nodes meet when each block of a dissection is eliminated.
import { dissect } from './dissection.ts';
import { nodeCount, type Graph } from './graph.ts';

/** Nodes are known here by their rank: their place in the order of elimination. */
export interface Front {
  /** Ascending: the block's own nodes, and then the later ones that they are linked to by then. */
  readonly ranks: Uint32Array;
  /** How many of those are the block's own. */
  readonly own: number;
  /** The front that takes over the rest, or -1. */
  readonly parent: number;
  readonly children: readonly number[];
  /** This front and all below it run from this one, in the list of fronts. */
  readonly lowest: number;
}

export interface EliminationOrder {
  /** Children before their parents. */
  readonly fronts: readonly Front[];
  readonly nodeAt: Uint32Array;
  /** For each node of the graph, or -1 if it takes no part. */
  readonly rankOf: Int32Array;
}

/** Undefined if eliminating would take more than `mostSteps` multiplications. */
export function eliminationOrder(
  graph: Graph,
  nodes: Uint32Array,
  mostSteps: number,
): EliminationOrder | undefined {
  const blocks = dissect(graph, nodes).reverse();
  const nodeAt = new Uint32Array(nodes.length);
  const rankOf = new Int32Array(nodeCount(graph)).fill(-1);
  let nextRank = 0;
  for (const block of blocks) {
    nodeAt.set(block.nodes, nextRank);
    for (const node of block.nodes) rankOf[node] = nextRank++;
  }

  const fronts: Front[] = [];
  const childrenOf = blocks.map((): number[] => []);
  const listedBy = new Int32Array(nodes.length).fill(-1);
  const list = new Uint32Array(nodes.length);
  let steps = 0;
  for (const [index, block] of blocks.entries()) {
    const firstRank = rankOf[block.nodes[0]];
    let size = 0;
    const include = (rank: number): void => {
      if (rank < firstRank || listedBy[rank] === index) return;
      listedBy[rank] = index;
      list[size++] = rank;
    };
    for (const node of block.nodes) {
      include(rankOf[node]);
      for (let i = graph.starts[node]; i < graph.starts[node + 1]; i++) include(rankOf[graph.items[i]]);
    }
    const children = childrenOf[index];
    for (const child of children) fronts[child].ranks.forEach(include);

    const own = block.nodes.length;
    steps += (size ** 3 - (size - own) ** 3) / 6 + size ** 2;
    if (steps > mostSteps) return undefined;
    const parent = block.parent < 0 ? -1 : blocks.length - 1 - block.parent;
    if (parent >= 0) childrenOf[parent].push(index);
    const lowest = children.length > 0 ? fronts[children[0]].lowest : index;
    fronts.push({ ranks: list.slice(0, size).sort(), own, parent, children, lowest });
  }
  return { fronts, nodeAt, rankOf };
}
