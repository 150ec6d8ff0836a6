// How the artist likes the page laid out. This browser remembers it.
import * as z from 'zod/mini';
import { remembered } from '../storage/remembered.ts';

/** In CSS pixels. */
export const LEFT_PANEL = { min: 180, usual: 212, max: 560 };
export const RIGHT_PANEL = { min: 260, usual: 288, max: 560 };
/** While its dope sheet is open. */
export const TIMELINE = { min: 120, usual: 200, max: 560 };

const within = ({ min, max }: typeof LEFT_PANEL): z.ZodMiniNumber => z.number().check(z.gte(min), z.lte(max));

export class Layout {
  readonly leftWidth = remembered('left-width', within(LEFT_PANEL), LEFT_PANEL.usual);
  readonly rightWidth = remembered('right-width', within(RIGHT_PANEL), RIGHT_PANEL.usual);
  readonly timelineHeight = remembered('timeline-height', within(TIMELINE), TIMELINE.usual);
  readonly showsDopeSheet = remembered('dope-sheet', z.boolean(), false);
  /** Whether lists leave out the prefix that most bones share. */
  readonly hidesPrefix = remembered('hide-prefix', z.boolean(), true);
}
