import * as z from 'zod/mini';
import { DEFAULT_BACKDROP, type Backdrop } from '../gpu/colors.ts';
import { DEFAULT_LIGHT, type Light } from '../gpu/studio.ts';
import { remembered } from '../storage/remembered.ts';
import { idsOf, type Option } from './panes/options.ts';

export const LIGHT_OPTIONS: Record<Light, Option> = {
  studio: { label: 'Studio', hint: 'A key, a fill and two rim lights' },
  soft: { label: 'Soft', hint: 'Even light from all sides, for judging colours' },
  raking: { label: 'Raking', hint: 'A hard light from the side, for finding creases and dents' },
};

export const BACKDROP_OPTIONS: Record<Backdrop, Option> = {
  dark: { label: 'Dark', hint: 'Nearly black' },
  slate: { label: 'Slate', hint: 'A dark grey, lighter than black clothes. It turns dark behind weights.' },
  grey: { label: 'Grey', hint: 'A middle grey' },
  light: { label: 'Pale', hint: 'Nearly white, for judging a silhouette' },
};

/** The light and the backdrop that the artist has chosen. */
export class Studio {
  readonly light = remembered('light', z.enum(idsOf(LIGHT_OPTIONS)), DEFAULT_LIGHT);
  readonly backdrop = remembered('backdrop', z.enum(idsOf(BACKDROP_OPTIONS)), DEFAULT_BACKDROP);
}
