// Spreads weights over a graph. For each bone this solves (L + H) w = H t, where L is the graph's Laplacian, H says how
// firmly each node is held and t is what it is held to. Weights stay between 0 and 1, and keep their total.
import { buildLists, listOf } from '../../math/lists.ts';
import { ignoreProgress, progressBetween, type OnProgress } from '../../model/progress.ts';
import { Row } from '../../model/rows.ts';
import { factorize, solveFactored } from './factor.ts';
import { eliminationOrder, type EliminationOrder } from './fronts.ts';
import type { Graph } from './graph.ts';
import { InfluenceTable } from './influence-table.ts';

/** The hold of a node that keeps its target exactly. */
export const FIXED = Infinity;
/** Weights under this are left out. */
const FAINT = 1e-4;
/** A surface of n nodes takes about 20 n^1.5 steps to factorize. A graph that takes this many times n^1.5 is a tangle. */
const TANGLED = 400;
const ALWAYS_AFFORDABLE_STEPS = 2e8;
const TANGLE_SWEEPS = 20;

export interface Diffusion {
  readonly graph: Graph;
  /** The nodes to solve for. A node that is linked to one of these keeps its target, or is ignored if it has none. */
  readonly nodes: Uint32Array;
  /** For each node, how firmly it is held to its target, in the units of the links: from 0 (free) to `FIXED`. */
  readonly holds: Float64Array;
  /** Each node's should be empty, or sum to 1. */
  readonly targets: InfluenceTable;
  /** How many of the strongest bones each node keeps. */
  readonly width: number;
}

/** Normalized weights for `nodes`. A node from which no links lead to a target is left empty. */
export function diffuse(problem: Diffusion, onProgress: OnProgress = ignoreProgress): InfluenceTable {
  const { graph, nodes, holds, targets, width } = problem;
  const result = new InfluenceTable(targets.count, width);
  const isFixed = (node: number): boolean => holds[node] === FIXED && !targets.isEmpty(node);
  for (const node of nodes)
    if (isFixed(node)) targets.forEach(node, (bone, weight) => result.insert(node, bone, weight));

  const free = nodes.filter((node) => !isFixed(node));
  const order = eliminationOrder(graph, free, ALWAYS_AFFORDABLE_STEPS + TANGLED * free.length ** 1.5);
  if (order) solveExactly(problem, order, result, onProgress);
  else solveRoughly(problem, free, result);
  for (const node of nodes) result.normalize(node);
  return result;
}

/** Visits the targets that pull on a free node: its own, and those of its neighbours that are not free. */
function forEachPull(
  { graph, holds, targets }: Diffusion,
  node: number,
  isFree: (node: number) => boolean,
  visit: (source: number, strength: number) => void,
): void {
  if (holds[node] > 0 && !targets.isEmpty(node)) visit(node, holds[node]);
  for (let i = graph.starts[node]; i < graph.starts[node + 1]; i++) {
    const other = graph.items[i];
    if (!isFree(other) && !targets.isEmpty(other)) visit(other, graph.strengths[i]);
  }
}

function solveExactly(
  problem: Diffusion,
  order: EliminationOrder,
  result: InfluenceTable,
  onProgress: OnProgress,
): void {
  const { nodeAt, rankOf } = order;
  const isFree = (node: number): boolean => rankOf[node] >= 0;
  const drains = new Float64Array(nodeAt.length);
  const sources: { ranks: number[]; bones: number[]; amounts: number[] } = {
    ranks: [],
    bones: [],
    amounts: [],
  };
  let boneCount = 0;
  nodeAt.forEach((node, rank) =>
    forEachPull(problem, node, isFree, (source, strength) => {
      drains[rank] += strength;
      problem.targets.forEach(source, (bone, weight) => {
        sources.ranks.push(rank);
        sources.bones.push(bone);
        sources.amounts.push(strength * weight);
        boneCount = Math.max(boneCount, bone + 1);
      });
    }),
  );
  const sourcesOf = buildLists(boneCount, (add) =>
    sources.bones.forEach((bone, source) => add(bone, source)),
  );

  const factor = factorize(problem.graph, order, drains, progressBetween(onProgress, 0, 0.5));
  const inflows = new Float64Array(nodeAt.length);
  const values = new Float64Array(nodeAt.length);
  for (let bone = 0; bone < boneCount; bone++) {
    const list = listOf(sourcesOf, bone);
    if (list.length === 0) continue;
    for (const source of list) inflows[sources.ranks[source]] += sources.amounts[source];
    solveFactored(factor, inflows, values, FAINT, (node, weight) => result.insert(node, bone, weight));
    onProgress(0.5 + (0.5 * bone) / boneCount);
  }
}

/** For a graph that no short line cuts. All of its nodes are few steps apart, so repeated averaging comes close. */
function solveRoughly(problem: Diffusion, free: Uint32Array, result: InfluenceTable): void {
  const { graph, targets } = problem;
  const freeNodes = new Set(free);
  const isFree = (node: number): boolean => freeNodes.has(node);
  const sum = new Row();
  const addFrom = (table: InfluenceTable, source: number, strength: number): void =>
    table.forEach(source, (bone, weight) => sum.set(bone, sum.get(bone) + strength * weight));

  // A set also visits what is added on the way. So each sweep runs outward from the targets, and reaches all it can.
  const outward = new Set<number>();
  for (const node of free) forEachPull(problem, node, isFree, () => outward.add(node));
  for (const node of outward) for (const other of listOf(graph, node)) if (isFree(other)) outward.add(other);
  for (let sweep = 0; sweep < TANGLE_SWEEPS; sweep++) {
    for (const node of outward) {
      sum.clear();
      forEachPull(problem, node, isFree, (source, strength) => addFrom(targets, source, strength));
      for (let i = graph.starts[node]; i < graph.starts[node + 1]; i++)
        if (isFree(graph.items[i])) addFrom(result, graph.items[i], graph.strengths[i]);
      const total = sum.sum((weight) => weight);
      result.clear(node);
      sum.forEach((weight, bone) => result.insert(node, bone, weight / total));
    }
  }
}
