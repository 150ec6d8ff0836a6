// The colours that shaders, overlays and legends share. All are display colours, from 0 to 1.
import type { Triple } from '../math/types.ts';

const hex = (color: number): Triple => [(color >> 16) / 255, ((color >> 8) & 255) / 255, (color & 255) / 255];

/** The default is lighter than black clothes. */
export const BACKDROPS = {
  dark: hex(0x1b1d22),
  slate: hex(0x33363b),
  grey: hex(0x6e7176),
  light: hex(0xc4c6ca),
};
export type Backdrop = keyof typeof BACKDROPS;
export const DEFAULT_BACKDROP: Backdrop = 'slate';

export const ACCENT = hex(0x4fd1c5);

/** Exactly zero has a colour of its own, so that a trace of weight shows. */
export const ZERO_COLOR = hex(0x5f6268);

/** From a trace, which is as quiet as the grey of zero, to 1. Each is lighter than the last, whatever hues one sees. */
export const WEIGHT_COLORS = [0x5e588a, 0x9c5fac, 0xe5737e, 0xfba446, 0xffe95c].map(hex);

/** From the lowest value to a trace below zero. */
export const NEGATIVE_COLORS = [0xb4e4ff, 0x3f9bf0, 0x44689c].map(hex);

/** The far end of a ramp that has widened. */
export const OVER_COLOR = hex(0xffffff);

/** In the Distance view, a vertex that the other file does not have. */
export const UNMATCHED_COLOR = hex(0x3f9bf0);

/** Hues step by the golden angle, so bones that follow each other are far apart. */
export function boneColor(node: number): Triple {
  const hue = (node * 0.381966) % 1;
  const [lightness, chroma] = node % 2 === 0 ? [0.66, 0.3] : [0.56, 0.34];
  const channel = (turn: number): number => lightness + chroma * Math.cos(2 * Math.PI * (hue - turn));
  return [channel(0), channel(1 / 3), channel(2 / 3)];
}

export const cssColor = (color: Triple, alpha = 1): string =>
  `rgb(${color.map((channel) => Math.round(255 * channel)).join(' ')} / ${alpha})`;
