// How the matrices of a vertex's bones become the one matrix that moves it.
import type { Document } from '../model/document.ts';
import { DUAL_PART, DualPalette } from './dual-palette.ts';
import { SLOT_SIZE } from './palette.ts';

/** Palette slots with a weight for each, in parallel lists. */
export interface WeightedSlots {
  readonly slots: Uint32Array;
  readonly weights: Float64Array;
}

/** Blends the entries from `first` up to `end` into `out`, a 3×4 matrix laid out as in the palette. */
export type Blend = (list: WeightedSlots, first: number, end: number, out: Float64Array) => void;

export type Blending = 'linear' | 'dq';

/** Each method is given the palette of one pose of `doc`, so that it can convert that once and not for each vertex. */
export const BLENDINGS: Record<Blending, (palette: Float64Array, doc: Document) => Blend> = {
  linear: linearBlend,
  dq: (palette, doc) => dualBlend(new DualPalette(doc).split(palette)),
};

function linearBlend(palette: Float64Array): Blend {
  return ({ slots, weights }, first, end, out) => {
    for (let k = 0; k < SLOT_SIZE; k++) out[k] = 0;
    for (let i = first; i < end; i++) {
      const matrix = slots[i] * SLOT_SIZE;
      const weight = weights[i];
      for (let k = 0; k < SLOT_SIZE; k++) out[k] += weight * palette[matrix + k];
    }
  };
}

/** A sum of rotations whose squared length is less than this has cancelled out. As in `shaders/dual-skin.wgsl`. */
const CANCELLED = 1e-12;

const motionSum = new Float64Array(2 * DUAL_PART);
const guide = new Float64Array(DUAL_PART);
const rigid = new Float64Array(SLOT_SIZE);

/** Scales are blended linearly, and motions as dual quaternions. `shaders/dual-skin.wgsl` is the GPU's twin. */
function dualBlend({ scales, motions, armatures }: DualPalette): Blend {
  const blendScales = linearBlend(scales);
  return (list, first, end, out) => {
    blendScales(list, first, end, out);
    if (first === end) return;
    const total = sumMotions(motions, list, first, end);
    writeRigid(motionSum, rigid);
    applyAfter(rigid, 0, total, out);
    applyAfter(armatures, list.slots[first] * SLOT_SIZE, total, out);
  };
}

/**
 * Fills `motionSum`, and returns the total weight. A rotation has two quaternions, and each bone takes the one
 * nearer to those before it. The guide counts weights without their sign, so a negative one does not turn it round.
 */
function sumMotions(
  motions: Float64Array,
  { slots, weights }: WeightedSlots,
  first: number,
  end: number,
): number {
  motionSum.fill(0);
  guide.fill(0);
  let total = 0;
  for (let i = first; i < end; i++) {
    const at = slots[i] * SLOT_SIZE;
    let agreement = 0;
    for (let k = 0; k < DUAL_PART; k++) agreement += guide[k] * motions[at + k];
    const side = agreement < 0 ? -1 : 1;
    for (let k = 0; k < DUAL_PART; k++) guide[k] += side * Math.abs(weights[i]) * motions[at + k];
    for (let k = 0; k < 2 * DUAL_PART; k++) motionSum[k] += side * weights[i] * motions[at + k];
    total += weights[i];
  }
  return total;
}

/** The rotation and translation of a dual quaternion of any length. One that has cancelled out moves nothing. */
function writeRigid(motion: Float64Array, out: Float64Array): void {
  const x = motion[0];
  const y = motion[1];
  const z = motion[2];
  const w = motion[3];
  const dx = motion[4];
  const dy = motion[5];
  const dz = motion[6];
  const dw = motion[7];
  const squared = x * x + y * y + z * z + w * w;
  const twice = squared < CANCELLED ? 0 : 2 / squared;
  out[0] = 1 - twice * (y * y + z * z);
  out[1] = twice * (x * y - w * z);
  out[2] = twice * (x * z + w * y);
  out[3] = twice * (w * dx - dw * x + y * dz - z * dy);
  out[4] = twice * (x * y + w * z);
  out[5] = 1 - twice * (x * x + z * z);
  out[6] = twice * (y * z - w * x);
  out[7] = twice * (w * dy - dw * y + z * dx - x * dz);
  out[8] = twice * (x * z - w * y);
  out[9] = twice * (y * z + w * x);
  out[10] = 1 - twice * (x * x + y * y);
  out[11] = twice * (w * dz - dw * z + x * dy - y * dx);
}

/**
 * Multiplies `out` from the left by the matrix at `at`. Its translation counts `total` times, so that weight which
 * raw totals leave missing pulls toward the origin, as in linear blending.
 */
function applyAfter(table: Float64Array, at: number, total: number, out: Float64Array): void {
  for (let column = 0; column < 4; column++) {
    const x = out[column];
    const y = out[column + 4];
    const z = out[column + 8];
    const w = column === 3 ? total : 0;
    for (let row = 0; row < SLOT_SIZE; row += 4) {
      const from = at + row;
      out[row + column] = table[from] * x + table[from + 1] * y + table[from + 2] * z + table[from + 3] * w;
    }
  }
}
