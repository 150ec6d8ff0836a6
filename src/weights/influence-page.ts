import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { type MapPage, PAGE_SIZE, pageCount } from '../model/weight-map.ts';

/** One page of all maps, turned to list bones by vertex. A shared map appears once for each of its bones. */
export interface InfluencePage {
  /** The vertex at offset `i` owns the entries from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  /** Ascending within a vertex. */
  readonly bones: Uint32Array;
  readonly values: Float32Array;
}

/** The bones that have values on a page, ascending, each with those values. */
export type PageSources = readonly (readonly [bone: number, page: MapPage])[];

export function sourcesOf(doc: Document, number: number): PageSources {
  const sources: [bone: number, page: MapPage][] = [];
  for (const { node, map } of bonesOf(doc).all) {
    const page = map === null ? undefined : doc.maps.get(map)?.get(number);
    if (page) sources.push([node, page]);
  }
  return sources;
}

/** `sourcesOf` every page, in far less time than asking for each. */
export function allSourcesOf(doc: Document): readonly PageSources[] {
  const pages = Array.from({ length: pageCount(doc.model.vertexCount) }, (): [number, MapPage][] => []);
  for (const { node, map } of bonesOf(doc).all)
    if (map !== null) doc.maps.get(map)?.forEach((page, number) => pages[number].push([node, page]));
  return pages;
}

/** How many entries each vertex has. The count for the vertex at offset `i` is at `i + 1`. */
function countEntries(sources: PageSources): Uint32Array {
  const counts = new Uint32Array(PAGE_SIZE + 1);
  for (const [, { offsets }] of sources) for (let i = 0; i < offsets.length; i++) counts[offsets[i] + 1]++;
  return counts;
}

/** The most entries that one vertex has. */
export function widestOf(sources: PageSources): number {
  const counts = countEntries(sources);
  let widest = 0;
  for (let i = 1; i <= PAGE_SIZE; i++) widest = Math.max(widest, counts[i]);
  return widest;
}

export function influencePage(sources: PageSources): InfluencePage {
  const starts = countEntries(sources);
  for (let i = 1; i <= PAGE_SIZE; i++) starts[i] += starts[i - 1];
  const bones = new Uint32Array(starts[PAGE_SIZE]);
  const values = new Float32Array(starts[PAGE_SIZE]);
  const next = starts.slice();
  for (const [bone, page] of sources) {
    for (let i = 0; i < page.offsets.length; i++) {
      const entry = next[page.offsets[i]]++;
      bones[entry] = bone;
      values[entry] = page.values[i];
    }
  }
  return { starts, bones, values };
}
