// Nested dissection: a graph is cut in two along a short line of nodes, and so on within each half. Eliminating the
// halves before the line between them keeps the factors of a sparse system sparse.
import { nodeCount, type Graph } from './graph.ts';

/** A piece with no more nodes than this is not cut. */
const SMALLEST_PIECE = 12;

/** A cut, or a piece that was too small to cut. Links lead from its nodes only to blocks above and below it. */
export interface Block {
  readonly nodes: Uint32Array;
  /** The cut that made the piece that this block lies in, or -1. */
  readonly parent: number;
}

/** The blocks depth first, so that all those below a block follow it directly. Only links among `nodes` count. */
export function dissect(graph: Graph, nodes: Uint32Array): Block[] {
  const walker = new Walker(graph, nodes);
  const blocks: Block[] = [];
  const waiting: Block[] = walker.connectedPieces(nodes).map((piece) => ({ nodes: piece, parent: -1 }));
  for (let piece = waiting.pop(); piece; piece = waiting.pop()) {
    const cut = piece.nodes.length > SMALLEST_PIECE ? walker.shortCut(piece.nodes) : piece.nodes;
    blocks.push({ nodes: cut, parent: piece.parent });
    walker.remove(cut);
    if (cut === piece.nodes) continue;
    for (const half of walker.connectedPieces(piece.nodes))
      waiting.push({ nodes: half, parent: blocks.length - 1 });
  }
  return blocks;
}

const REMOVED = 2 ** 32 - 1;

/** Walks breadth first over the nodes that are in no block yet. */
class Walker {
  readonly #graph: Graph;
  /** For each node, the number of the last walk that reached it. */
  readonly #reachedBy: Uint32Array;
  /** For each node, its steps from the start of that walk. */
  readonly #steps: Uint32Array;
  readonly #queue: Uint32Array;
  #walks = 0;

  constructor(graph: Graph, nodes: Uint32Array) {
    this.#graph = graph;
    this.#reachedBy = new Uint32Array(nodeCount(graph)).fill(REMOVED);
    this.#steps = new Uint32Array(nodeCount(graph));
    this.#queue = new Uint32Array(nodes.length);
    for (const node of nodes) this.#reachedBy[node] = 0;
  }

  remove(nodes: Uint32Array): void {
    for (let i = 0; i < nodes.length; i++) this.#reachedBy[nodes[i]] = REMOVED;
  }

  /** The last node of each piece is far from its first. */
  connectedPieces(nodes: Uint32Array): Uint32Array[] {
    const pieces: Uint32Array[] = [];
    const walksBefore = this.#walks;
    for (let i = 0; i < nodes.length; i++)
      if (this.#reachedBy[nodes[i]] <= walksBefore) pieces.push(this.#queue.slice(0, this.#walk(nodes[i])));
    return pieces;
  }

  /** Of the rings of nodes around one end of a piece, the one that is shortest for the nodes that it cuts off. */
  shortCut(piece: Uint32Array): Uint32Array {
    const size = this.#walk(piece[piece.length - 1]);
    const queue = this.#queue;
    let best = { first: 0, end: 1, cost: Infinity };
    for (let first = 1, end = 1; first < size; first = end) {
      while (end < size && this.#steps[queue[end]] === this.#steps[queue[first]]) end++;
      const cost = (end - first) / (first * (size - end));
      if (cost < best.cost) best = { first, end, cost };
    }
    const ring = queue.subarray(best.first, best.end);
    return ring.filter((node) => this.#leadsOutward(node));
  }

  #leadsOutward(node: number): boolean {
    const { starts, items } = this.#graph;
    for (let i = starts[node]; i < starts[node + 1]; i++)
      if (this.#reachedBy[items[i]] === this.#walks && this.#steps[items[i]] > this.#steps[node]) return true;
    return false;
  }

  /** Leaves the nodes that it reaches in the queue, nearest first, and returns their number. */
  #walk(start: number): number {
    const { starts, items } = this.#graph;
    const reachedBy = this.#reachedBy;
    const steps = this.#steps;
    const queue = this.#queue;
    const walk = ++this.#walks;
    reachedBy[start] = walk;
    steps[start] = 0;
    queue[0] = start;
    let size = 1;
    for (let at = 0; at < size; at++) {
      const node = queue[at];
      for (let i = starts[node]; i < starts[node + 1]; i++) {
        const other = items[i];
        if (reachedBy[other] >= walk) continue;
        reachedBy[other] = walk;
        steps[other] = steps[node] + 1;
        queue[size++] = other;
      }
    }
    return size;
  }
}
