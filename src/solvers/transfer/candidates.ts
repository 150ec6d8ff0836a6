// The few places on the source that each target vertex might belong to, and what speaks against each.
import { vec3d } from 'wgpu-matrix';
import type { Hit } from '../geometry/triangle-hit.ts';
import type { Surface } from '../geometry/surface.ts';
import { vectorAt, type Source } from './source.ts';

/** Each vertex keeps this many of its cheapest candidates. */
export const SLOTS = 6;
/** Lengths under this share of the source's size are too small to tell one candidate from another. */
const SLACK = 0.002;
/** A candidate must be cheaper by this much to replace one in the same place. */
const NO_BETTER = 1e-3;

// The cost of a candidate by itself.
const FARTHER = 0.3;
const TILTED = 1;
const FACING_BACK = 0.5;
const SIDEWAYS = 2;
const UNDER_THE_SKIN = 1;

// The cost of the candidates at the two ends of an edge.
const UNEVEN_GAP = 1;
const JUMP = 1;
const OTHER_SHELL = 1;
/** Beyond this, two candidates have nothing to do with each other, and it does not matter how little. */
const UNRELATED = 1.5;

/** Parallel arrays. The vertex `v` owns `counts[v]` slots, from `v * SLOTS`. */
export class Candidates {
  readonly source: Source;
  readonly target: Surface;
  readonly slack: number;
  readonly counts: Uint8Array;
  readonly costs: Float32Array;
  /** The height of the vertex above its place, which is negative under the skin. */
  readonly gaps: Float32Array;
  /** How far the vertex lies from the normal at its place. */
  readonly sideways: Float32Array;
  /** The cosine between the two normals. It is 0 where either surface has none. */
  readonly facings: Float32Array;
  readonly #shells: Int32Array;
  readonly #triangles: Uint32Array;
  readonly #shares: Float32Array;
  readonly #places: Float32Array;
  readonly #place = new Float64Array(3);
  readonly #normal = new Float64Array(3);

  constructor(source: Source, target: Surface) {
    const slots = SLOTS * target.areas.length;
    this.source = source;
    this.target = target;
    this.slack = SLACK * source.size || Number.MIN_VALUE;
    this.counts = new Uint8Array(target.areas.length);
    this.costs = new Float32Array(slots);
    this.gaps = new Float32Array(slots);
    this.sideways = new Float32Array(slots);
    this.facings = new Float32Array(slots);
    this.#shells = new Int32Array(slots);
    this.#triangles = new Uint32Array(slots);
    this.#shares = new Float32Array(2 * slots);
    this.#places = new Float32Array(3 * slots);
  }

  read(slot: number, out: Hit): Hit {
    const distance = Math.hypot(this.gaps[slot], this.sideways[slot]);
    out.set(this.#triangles[slot], distance, this.#shares[2 * slot], this.#shares[2 * slot + 1]);
    return out;
  }

  /** Keeps a place within `reach`, unless the vertex has a better one there or is full of better ones. Gives its slot, or -1. */
  offer(vertex: number, hit: Hit, reach: number): number {
    const { source, target, slack } = this;
    const place = vectorAt(source, source.positions, hit, this.#place);
    const normal = vec3d.normalize(vectorAt(source, source.normals, hit, this.#normal), this.#normal);
    let squared = 0;
    let gap = 0;
    let facing = 0;
    for (let axis = 0; axis < 3; axis++) {
      const offset = target.positions[3 * vertex + axis] - place[axis];
      squared += offset * offset;
      gap += offset * normal[axis];
      facing += target.normals[3 * vertex + axis] * normal[axis];
    }
    const distance = Math.sqrt(squared);
    if (!(distance <= reach)) return -1;
    const sideways = Math.sqrt(Math.max(squared - gap * gap, 0));
    const cost =
      FARTHER * Math.log1p(distance / slack) +
      Math.min(TILTED * (1 - facing), TILTED * (1 + facing) + FACING_BACK) +
      (SIDEWAYS * sideways + UNDER_THE_SKIN * Math.max(-gap, 0)) / (distance + slack);

    const shell = source.shells[source.corners[3 * hit.triangle]];
    const slot = this.#slotFor(vertex, shell, cost);
    if (slot < 0) return -1;
    this.costs[slot] = cost;
    this.gaps[slot] = gap;
    this.sideways[slot] = sideways;
    this.facings[slot] = facing;
    this.#shells[slot] = shell;
    this.#triangles[slot] = hit.triangle;
    this.#shares[2 * slot] = hit.u;
    this.#shares[2 * slot + 1] = hit.v;
    for (let axis = 0; axis < 3; axis++) this.#places[3 * slot + axis] = place[axis];
    return slot;
  }

  /** From 0 to `UNRELATED`: how badly two candidates go together at the ends of an edge of some length. */
  discord(a: number, b: number, length: number): number {
    const cost =
      (UNEVEN_GAP * Math.abs(this.gaps[a] - this.gaps[b])) / (length / 2 + this.slack) +
      JUMP * this.jump(a, b, length) +
      (this.#shells[a] === this.#shells[b] ? 0 : OTHER_SHELL);
    return Math.min(cost, UNRELATED);
  }

  /** How much farther apart two places are than their vertices, as a share of what the edge and the gap explain. */
  jump(a: number, b: number, length: number): number {
    const places = this.#places;
    const apart = Math.sqrt(
      (places[3 * a] - places[3 * b]) ** 2 +
        (places[3 * a + 1] - places[3 * b + 1]) ** 2 +
        (places[3 * a + 2] - places[3 * b + 2]) ** 2,
    );
    const gap = Math.min(Math.abs(this.gaps[a]), Math.abs(this.gaps[b]));
    return Math.max(apart - length, 0) / (length + gap / 2 + this.slack);
  }

  /** The slot of a dearer candidate in the same place, or a free one, or that of the dearest. -1 if none gives way. */
  #slotFor(vertex: number, shell: number, cost: number): number {
    const first = vertex * SLOTS;
    const end = first + this.counts[vertex];
    let dearest = first;
    for (let slot = first; slot < end; slot++) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++)
        squared += (this.#places[3 * slot + axis] - this.#place[axis]) ** 2;
      if (shell === this.#shells[slot] && squared <= this.slack ** 2)
        return cost < this.costs[slot] - NO_BETTER ? slot : -1;
      if (this.costs[slot] > this.costs[dearest]) dearest = slot;
    }
    if (end < first + SLOTS) return first + this.counts[vertex]++;
    return cost < this.costs[dearest] ? dearest : -1;
  }
}
