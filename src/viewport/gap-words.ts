import { leastDistance, referenceOf, type Picture } from '../gpu/frame.ts';
import type { Gap } from '../gpu/gaps.ts';
import { vertexLookup } from '../model/other-file.ts';
import { formatLength } from '../model/words.ts';
import type { Pane } from '../weights/pane.ts';
import { paneName } from './pane-title.ts';

/** A gap that is smaller than this share of the least that Distance colours is rounding. */
const ROUNDING = 0.1;

/** In the order of reading, such as "Up to 14 mm", "from B," and "mean 2 mm". */
export interface GapWords {
  readonly largest?: string;
  readonly words: string;
  readonly mean?: string;
}

/** How far a pane is from what it is measured against. Undefined if there is nothing to say. */
export function describeGap(
  picture: Pick<Picture, 'view' | 'reference' | 'other'>,
  pane: Pane,
  gap: Gap | undefined,
): GapWords | undefined {
  const isDistance = picture.view === 'distance';
  const reference = referenceOf(picture, pane);
  if (!reference) return isDistance ? { words: 'The reference' } : undefined;
  const from = paneName(reference, isDistance ? reference.caption : undefined);
  const [own, theirs] = [pane.doc.model, reference.doc.model];
  if (own !== theirs && !vertexLookup(picture.other, own, theirs))
    return { words: `Its vertices have not been matched with those of ${from}` };
  if (!gap) return { words: `Measuring the distance from ${from}…` };
  if (gap.largest < ROUNDING * leastDistance(pane.doc.model)) return { words: `No distance from ${from}` };
  return {
    largest: `Up to ${formatLength(gap.largest)}`,
    words: `from ${from},`,
    mean: `mean ${formatLength(gap.mean)}`,
  };
}
