// How a bone sits in the mesh: deep in a limb, just under the skin, or along a sheet of cloth.
import { vec3d } from 'wgpu-matrix';
import { median } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/types.ts';
import { Hit } from '../geometry/triangle-hit.ts';
import { shellAt, type Body } from './body.ts';
import { rayLengths } from './rays.ts';
import type { Segment } from './segments.ts';

/** Depth is measured at the ends of this many equal steps along a segment. */
const STEPS = 4;
/** As a fraction of the model's size. */
const LEAST_DEPTH = 0.005;
/** A place lies on a sheet if that is nearer than this fraction of the way to what is on the other side. */
const ON_SHEET = 0.1;
/** A sheet stops at most half of the rays. This share of them reaches no further than the other side. */
const PAST_THE_SHEET = 0.75;
/** Open air counts as a surface this fraction of the model's size away. */
const OPEN_AIR = 0.15;

export class Seating {
  /** The open shell that the segment runs along, as the bones of a skirt or cape do, or -1. */
  readonly sheet: number;
  readonly #depths: readonly number[];

  constructor(body: Body, { head, tail }: Segment) {
    const places = Array.from({ length: STEPS + 1 }, (_, step) => vec3d.lerp(head, tail, step / STEPS));
    const lengths = places.map((place) => rayLengths(body, place).sort());
    this.#depths = lengths.map((around) => {
      const toSurfaces = Array.from(around, (length) => (length < Infinity ? length : 0));
      return Math.max(median(toSurfaces)!, LEAST_DEPTH * body.size);
    });
    // The ends say nothing, since they may be where the cloth hangs from, or past its hem.
    const sheets = places.map((place, step) => sheetAt(body, place, lengths[step])).slice(1, -1);
    this.sheet = sheets.every((sheet) => sheet === sheets[0]) ? sheets[0] : -1;
  }

  /** The usual distance to the surface, from `along` of the way to the tail. Above 0. */
  depthAt(along: number): number {
    const step = Math.min(Math.floor(along * STEPS), STEPS - 1);
    const share = along * STEPS - step;
    return (1 - share) * this.#depths[step] + share * this.#depths[step + 1];
  }
}

/** `lengths` are those of the rays from the place, ascending. */
function sheetAt(body: Body, place: Vec3, lengths: Float64Array): number {
  const otherSide = Math.min(lengths[Math.floor(PAST_THE_SHEET * lengths.length)], OPEN_AIR * body.size);
  const hit = new Hit();
  if (!body.tree.closest(place, ON_SHEET * otherSide, hit)) return -1;
  return body.isOpenShell[shellAt(body, hit)] ? shellAt(body, hit) : -1;
}
