// The colours that shaders, overlays and legends share. All are display colours, from 0 to 1.
import type { Triple } from '../math/types.ts';

const hex = (color: number): Triple => [(color >> 16) / 255, ((color >> 8) & 255) / 255, (color & 255) / 255];

export const BACKGROUND = hex(0x1b1d22);
export const ACCENT = hex(0x4fd1c5);

/** Exactly zero has a colour of its own, so that a trace of weight shows. */
export const ZERO_COLOR = hex(0x737884);

/** Blue against orange, which the common kinds of colour blindness keep apart. Both sides brighten outward. */
export const RAMP: readonly (readonly [value: number, color: Triple])[] = [
  [-1, hex(0xc8ecff)],
  [-0.5, hex(0x3f9bf0)],
  [0, hex(0x2b3f9e)],
  [0, hex(0x7c2b25)],
  [0.33, hex(0xcc4a1c)],
  [0.66, hex(0xf79a26)],
  [1, hex(0xffe36e)],
  [1.25, hex(0xfff6d8)],
  [2, hex(0xffffff)],
];

/** Hues step by the golden angle, so bones that follow each other are far apart. */
export function boneColor(node: number): Triple {
  const hue = (node * 0.381966) % 1;
  const [lightness, chroma] = node % 2 === 0 ? [0.66, 0.3] : [0.56, 0.34];
  const channel = (turn: number): number => lightness + chroma * Math.cos(2 * Math.PI * (hue - turn));
  return [channel(0), channel(1 / 3), channel(2 / 3)];
}

export const cssColor = (color: Triple, alpha = 1): string =>
  `rgb(${color.map((channel) => Math.round(255 * channel)).join(' ')} / ${alpha})`;
