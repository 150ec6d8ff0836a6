import { clamp, lerp, smoothstep } from '../math/scalar.ts';

/** How much of the brush each vertex gets, from 0 to 1. */
export type Dab = ReadonlyMap<number, number>;

export interface Touch {
  readonly value: number;
  /** From the dab. */
  readonly amount: number;
  /** The brush's own number, if it has one. */
  readonly setting: number;
  readonly inverted: boolean;
  /** The mean of the vertex and its neighbours. */
  readonly around: () => number;
}

export interface Brush {
  readonly label: string;
  readonly hint: string;
  readonly strength: number;
  readonly setting?: {
    readonly label: string;
    readonly initial: number;
    readonly min: number;
    readonly max: number;
  };
  /** The vertex's new value. */
  readonly paint: (touch: Touch) => number;
}

export const BRUSHES = {
  add: {
    label: 'Add',
    hint: 'Raises the value by the strength. Ctrl subtracts.',
    strength: 0.1,
    paint: ({ value, amount, inverted }) => value + (inverted ? -amount : amount),
  },
  subtract: {
    label: 'Subtract',
    hint: 'Lowers the value by the strength. Ctrl adds.',
    strength: 0.1,
    paint: ({ value, amount, inverted }) => value + (inverted ? amount : -amount),
  },
  replace: {
    label: 'Replace',
    hint: 'Moves toward the value. Ctrl moves toward 0.',
    strength: 1,
    setting: { label: 'Value', initial: 1, min: -2, max: 2 },
    paint: ({ value, amount, setting, inverted }) => lerp(value, inverted ? 0 : setting, amount),
  },
  scale: {
    label: 'Scale',
    hint: 'Multiplies by the factor. Ctrl divides.',
    strength: 0.25,
    setting: { label: 'Factor', initial: 0.5, min: 0, max: 2 },
    paint: ({ value, amount, setting, inverted }) =>
      value * lerp(1, inverted ? 1 / (setting || 1) : setting, amount),
  },
  smooth: {
    label: 'Smooth',
    hint: 'Moves toward the neighbours. Shift does this with any brush.',
    strength: 1,
    paint: ({ value, amount, around }) => lerp(value, around(), amount),
  },
} satisfies Record<string, Brush>;

export type BrushName = keyof typeof BRUSHES;

/** 1 in the core, easing to 0 at the rim. `distance` is in radii, and `falloff` is the soft share of the radius. */
export const falloffAt = (distance: number, falloff: number): number =>
  distance <= 1 - falloff ? 1 : smoothstep(clamp((1 - distance) / falloff, 0, 1));
