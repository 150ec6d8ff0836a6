// Each vertex is held to the bone that lies most plainly behind it, as in Baran and Popović's heat weighting. Unlike
// there, a vertex that sees no bone is still held, weakly, so the system can always be solved.
import { vec3d } from 'wgpu-matrix';
import type { OnProgress } from '../../model/progress.ts';
import { InfluenceTable } from '../geometry/influence-table.ts';
import { Hit } from '../geometry/triangle-hit.ts';
import { placeOf, shellAt, type Body } from './body.ts';
import { Reach, windingsOf } from './reach.ts';
import type { Segment } from './segments.ts';

/** How firmly a vertex is held. With more, the blend across a joint is shorter. */
const HEAT = 2;
/** Artists blend over less of a thick part than its thickness suggests. This one, over the model's size, gets `HEAT`. */
const USUAL_THICKNESS = 0.04;
/** What is left of the hold if the vertex's own shell is in the way. */
const BLOCKED = 0.1;
/** Keeps the cost of a bone that is in front of the surface finite. */
const LEAST_FACING = 0.1;
/** A hold weakens by this power of how squarely the bone lies behind the surface. */
const TRUST_POWER = 4;
/** Bones whose costs are within this factor share a vertex, as two do around the outside of their joint. */
const TIE = 1.005;
const MOST_TIED = 4;
/** A ray ignores this share of its length at the start, where it touches the vertex's own triangles. */
const CLEARANCE = 1e-3;

/** The arrays are by seam leader. */
export interface Heat {
  readonly targets: InfluenceTable;
  readonly holds: Float64Array;
  readonly beneath: Beneath;
}

/** Where the way to the bone last crosses another shell: for a garment, the skin beneath. */
export interface Beneath {
  /** -1 where it crosses none. */
  readonly triangles: Int32Array;
  readonly us: Float32Array;
  readonly vs: Float32Array;
}

export interface HeatSettings {
  readonly segments: readonly Segment[];
  /** For each segment, the only shells that it may hold. Undefined for any. */
  readonly confinedTo: readonly (ReadonlySet<number> | undefined)[];
}

export function heatOf(
  body: Body,
  leaders: Uint32Array,
  { segments, confinedTo }: HeatSettings,
  onProgress: OnProgress,
): Heat {
  const count = body.areas.length;
  const targets = new InfluenceTable(count, MOST_TIED);
  const holds = new Float64Array(count);
  const sight = new Sight(body);
  const windings = windingsOf(body, segments);
  const reach = new Reach(body, segments);
  const costs = new Float64Array(segments.length);
  /** From 1 for a bone straight behind the surface to 0 for one straight in front. */
  const facing = (vertex: number): number =>
    (1 + windings[body.shellOf[vertex]] * reach.behindness(vertex)) / 2;
  const costOf = (vertex: number, segment: number, bound: number): number => {
    // No cost is less than the distance, so most segments need no more than that.
    if (reach.measure(vertex, segment) > bound || confinedTo[segment]?.has(body.shellOf[vertex]) === false)
      return Infinity;
    const directness = (facing(vertex) + LEAST_FACING) / (1 + LEAST_FACING);
    return reach.distance / (directness * directness);
  };

  let best = 0;
  leaders.forEach((vertex, index) => {
    let least = costOf(vertex, best, Infinity);
    for (let segment = 0; segment < segments.length; segment++) {
      costs[segment] = costOf(vertex, segment, TIE * least);
      if (costs[segment] < least) least = costs[(best = segment)];
    }
    for (let segment = 0, last = -1; segment < segments.length; segment++) {
      if (costs[segment] > TIE * least || segments[segment].bone === last) continue;
      last = segments[segment].bone;
      targets.insert(vertex, last, 1);
    }
    targets.normalize(vertex);

    const distance = reach.measure(vertex, best);
    const trust =
      Math.max(facing(vertex), LEAST_FACING) ** TRUST_POWER *
      (sight.isBlocked(vertex, reach.way) ? BLOCKED : 1);
    const heat = HEAT * (distance / (USUAL_THICKNESS * body.size)) ** 0.5;
    holds[vertex] = (trust * heat * body.areas[vertex]) / (distance * distance);
    onProgress(index / leaders.length);
  });
  return { targets, holds, beneath: sight.beneath };
}

/** Looks from vertices toward their bones, and notes the shells on the way. */
class Sight {
  readonly beneath: Beneath;

  readonly #body: Body;
  readonly #origin = vec3d.create();
  readonly #unused = new Hit();
  #vertex = 0;
  #isBlocked = false;
  #deepest = 0;

  constructor(body: Body) {
    const count = body.areas.length;
    this.#body = body;
    this.beneath = {
      triangles: new Int32Array(count).fill(-1),
      us: new Float32Array(count),
      vs: new Float32Array(count),
    };
  }

  /** Only the vertex's own shell blocks. Others are layers that it is worn over. */
  isBlocked(vertex: number, way: Float64Array): boolean {
    this.#vertex = vertex;
    this.#isBlocked = false;
    this.#deepest = -1;
    this.#body.tree.cast(placeOf(this.#body, vertex, this.#origin), way, 1, this.#unused, this.#note);
    return this.#isBlocked;
  }

  /** It accepts no hit, so that it is shown them all. */
  readonly #note = (hit: Hit): boolean => {
    const vertex = this.#vertex;
    if (shellAt(this.#body, hit) === this.#body.shellOf[vertex]) {
      this.#isBlocked ||= hit.distance > CLEARANCE;
    } else if (hit.distance > this.#deepest) {
      this.#deepest = hit.distance;
      this.beneath.triangles[vertex] = hit.triangle;
      this.beneath.us[vertex] = hit.u;
      this.beneath.vs[vertex] = hit.v;
    }
    return false;
  };
}
