// How the matrices of a vertex's bones become the one matrix that moves it.
import { SLOT_SIZE } from './palette.ts';

/** Palette slots with a weight for each, in parallel lists. */
export interface WeightedSlots {
  readonly slots: Uint32Array;
  readonly weights: Float64Array;
}

/** Blends the entries from `first` up to `end` into `out`, a 3×4 matrix laid out as in the palette. */
export type Blend = (list: WeightedSlots, first: number, end: number, out: Float64Array) => void;

/** Each method is given the palette of one pose, so that it can convert that once and not for each vertex. */
export const BLENDINGS = {
  linear:
    (palette: Float64Array): Blend =>
    ({ slots, weights }, first, end, out) => {
      for (let k = 0; k < SLOT_SIZE; k++) out[k] = 0;
      for (let i = first; i < end; i++) {
        const matrix = slots[i] * SLOT_SIZE;
        const weight = weights[i];
        for (let k = 0; k < SLOT_SIZE; k++) out[k] += weight * palette[matrix + k];
      }
    },
};

export type Blending = keyof typeof BLENDINGS;
