import { rangeAround, type Range } from '../gpu/ramp.ts';
import { derived } from '../model/derived.ts';
import type { Document } from '../model/document.ts';
import { HIDDEN, visibilityOf, type Visibility } from '../model/mesh/visibility.ts';
import { EMPTY_MAP, PAGE_SIZE, type MapPage } from '../model/weight-map.ts';

const extremesOf = derived(({ offsets, values }: MapPage, number: number, { vertices }: Visibility) => {
  let least = 0;
  let greatest = 0;
  for (let i = 0; i < values.length; i++) {
    if (vertices[number * PAGE_SIZE + offsets[i]] & HIDDEN) continue;
    least = Math.min(least, values[i]);
    greatest = Math.max(greatest, values[i]);
  }
  return { least, greatest };
});

/** The range that a map's values need, on the vertices that are shown. After an edit, only its pages are read. */
export function rangeOfMap(doc: Document, name: string | undefined): Range {
  const map = (name !== undefined && doc.maps.get(name)) || EMPTY_MAP;
  const visibility = visibilityOf(doc);
  let least = 0;
  let greatest = 0;
  for (const [number, page] of map) {
    const extremes = extremesOf(page, number, visibility);
    least = Math.min(least, extremes.least);
    greatest = Math.max(greatest, extremes.greatest);
  }
  return rangeAround(least, greatest);
}
