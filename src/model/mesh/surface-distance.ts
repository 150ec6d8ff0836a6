// Distances along the mesh and across its seams. A front spreads from the sources as in Dijkstra's algorithm, but
// it also crosses triangles. Along edges alone, a circle on a grid would come out as a diamond.
import { vec3d } from 'wgpu-matrix';
import { MinQueue } from '../../math/min-queue.ts';
import type { Vec3 } from '../../math/types.ts';
import type { Model } from '../document.ts';
import { bindPosition } from './bind-space.ts';
import { neighboursOf, seamsOf } from './seams.ts';

/** A vertex is visited again only for a way that is shorter by this share. */
const LEAST_GAIN = 1e-4;
const NO_WAY = Infinity;
/** In place of a source's number, where the way starts on the line between two sources. */
const BETWEEN_SOURCES = -1;

/** A vertex, or a point on a triangle. */
export type SurfaceSource = number | SurfacePoint;

export interface SurfacePoint {
  readonly position: ArrayLike<number>;
  /** The vertices of its triangle. */
  readonly corners: readonly number[];
}

export interface SurfaceOptions {
  /** Where a seam leader is. It is asked once for each that is reached. The default is the undeformed mesh. */
  readonly positionOf?: (leader: number, out: Vec3) => Vec3;
  /** The front neither reaches nor passes a seam leader for which this is true. */
  readonly isBlocked?: (leader: number) => boolean;
}

/** A seam leader that the front has come to. */
export interface Reached {
  readonly leader: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** From the nearest source. */
  readonly distance: number;
}

interface Node extends Reached {
  distance: number;
  /** The number of that source, or `BETWEEN_SOURCES`. */
  source: number;
  /** Whether its neighbours have yet to hear of its distance. */
  isWaiting: boolean;
}

/**
 * The distance of each seam leader that is less than `limit` from a source. Its twins share it. Time and memory
 * follow the number of vertices reached.
 */
export function surfaceDistances(
  model: Model,
  sources: Iterable<SurfaceSource>,
  limit: number,
  options: SurfaceOptions = {},
): Map<number, number> {
  const distances = new Map<number, number>();
  for (const { leader, distance } of surfaceReach(model, sources, limit, options).values())
    if (distance < limit) distances.set(leader, distance);
  return distances;
}

/** The same, with positions, and with the far corners of the triangles that the limit runs through. */
export function surfaceReach(
  model: Model,
  sources: Iterable<SurfaceSource>,
  limit: number,
  options: SurfaceOptions = {},
): ReadonlyMap<number, Reached> {
  const front = new Front(model, limit, options);
  let number = 0;
  for (const source of sources) front.start(source, number++);
  return front.spread();
}

/** Visits the other two corners of each triangle at a seam leader. Its list of neighbours holds them in pairs. */
export function forEachTriangleAt(
  model: Model,
  leader: number,
  visit: (second: number, third: number) => void,
): void {
  const { starts, items } = neighboursOf(model);
  for (let i = starts[leader]; i < starts[leader + 1]; i += 2) visit(items[i], items[i + 1]);
}

class Front {
  readonly #model: Model;
  readonly #limit: number;
  readonly #options: SurfaceOptions;
  readonly #nodes = new Map<number, Node>();
  readonly #queue = new MinQueue<Node>();
  readonly #point = vec3d.create();

  constructor(model: Model, limit: number, options: SurfaceOptions) {
    this.#model = model;
    this.#limit = limit;
    this.#options = options;
  }

  start(source: SurfaceSource, number: number): void {
    const { leaders } = seamsOf(this.#model);
    const isVertex = typeof source === 'number';
    for (const vertex of isVertex ? [source] : source.corners) {
      const node = this.#nodeOf(leaders[vertex]);
      if (!node) continue;
      const distance = isVertex ? 0 : vec3d.distance([node.x, node.y, node.z], Array.from(source.position));
      if (distance >= node.distance) continue;
      node.distance = distance;
      node.source = number;
      this.#enqueue(node);
    }
  }

  spread(): ReadonlyMap<number, Reached> {
    for (let node = this.#queue.pop(); node; node = this.#queue.pop()) {
      if (node.isWaiting) this.#visit(node);
    }
    return this.#nodes;
  }

  #visit(node: Node): void {
    node.isWaiting = false;
    forEachTriangleAt(this.#model, node.leader, (second, third) => {
      const b = this.#nodeOf(second);
      const c = this.#nodeOf(third);
      if (!b || !c) return;
      this.#advance(node, b, c);
      this.#advance(node, c, b);
    });
  }

  /** Tries the ways to `target` over one triangle: along the edge from `from`, and across the edge to `beside`. */
  #advance(from: Node, beside: Node, target: Node): void {
    if (target.distance === 0) return;
    const edge = gap(from, target);
    const across = distanceAcross(from, beside, target);
    const distance = Math.min(from.distance + edge, across);
    if (distance >= target.distance * (1 - LEAST_GAIN)) return;
    target.distance = distance;
    target.source = distance === across && !haveOneSource(from, beside) ? BETWEEN_SOURCES : from.source;
    // The middle of a long edge may be within the limit though neither end is, and a vertex may lie just past it.
    const nearestOnEdges = Math.min(
      (distance + from.distance - edge) / 2,
      (distance + beside.distance - gap(beside, target)) / 2,
    );
    if (Math.min(distance, nearestOnEdges) < this.#limit) this.#enqueue(target);
  }

  #enqueue(node: Node): void {
    node.isWaiting = true;
    this.#queue.push(node, node.distance);
  }

  /** Undefined where the way is blocked. */
  #nodeOf(leader: number): Node | undefined {
    let node = this.#nodes.get(leader);
    if (node || this.#options.isBlocked?.(leader)) return node;
    const at =
      this.#options.positionOf?.(leader, this.#point) ?? bindPosition(this.#model, leader, this.#point);
    node = { leader, x: at[0], y: at[1], z: at[2], distance: NO_WAY, source: 0, isWaiting: false };
    this.#nodes.set(leader, node);
    return node;
  }
}

const haveOneSource = (a: Node, b: Node): boolean => a.source === b.source && a.source !== BETWEEN_SOURCES;

const gap = (a: Reached, b: Reached): number =>
  Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);

/**
 * The length of the straight way to `target` that crosses the edge from `a` to `b`, if there is one. The triangle is
 * laid flat, with `a` at the origin, `b` along x, and `target` above them.
 */
function distanceAcross(a: Node, b: Node, target: Node): number {
  const base = gap(a, b);
  if (!(Math.abs(a.distance - b.distance) < base)) return NO_WAY;
  const side = gap(a, target);
  const x = (side ** 2 - gap(b, target) ** 2 + base ** 2) / (2 * base);
  const y = Math.sqrt(Math.max(side ** 2 - x ** 2, 0));

  if (haveOneSource(a, b)) {
    // The front is a circle, and the two distances say where below the edge its centre is.
    const centreX = (a.distance ** 2 - b.distance ** 2 + base ** 2) / (2 * base);
    const depth = Math.sqrt(Math.max(a.distance ** 2 - centreX ** 2, 0));
    const crossing = centreX + ((x - centreX) * depth) / (depth + y);
    return crossing >= 0 && crossing <= base ? Math.sqrt((x - centreX) ** 2 + (y + depth) ** 2) : NO_WAY;
  }
  // The front of a row of sources is a line.
  const headingX = (b.distance - a.distance) / base;
  const headingY = Math.sqrt(1 - headingX ** 2);
  const crossing = x - (y * headingX) / headingY;
  return crossing >= 0 && crossing <= base ? a.distance + x * headingX + y * headingY : NO_WAY;
}
