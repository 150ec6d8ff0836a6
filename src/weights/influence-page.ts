import { bonesOf } from '../model/bones.ts';
import type { Document } from '../model/document.ts';
import { PAGE_SIZE, type MapPage } from '../model/weight-map.ts';

/** One page of all maps, turned to list bones by vertex. A shared map appears once for each of its bones. */
export interface InfluencePage {
  /** The vertex at offset `i` owns the entries from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  /** Ascending within a vertex. */
  readonly bones: Uint32Array;
  readonly values: Float32Array;
  /** The most entries that one vertex has. */
  readonly widest: number;
}

export function influencePage(doc: Document, number: number): InfluencePage {
  const sources: [bone: number, page: MapPage][] = [];
  const starts = new Uint32Array(PAGE_SIZE + 1);
  for (const bone of bonesOf(doc).all) {
    const page = bone.map === null ? undefined : doc.maps.get(bone.map)?.get(number);
    if (!page) continue;
    sources.push([bone.node, page]);
    for (let i = 0; i < page.offsets.length; i++) starts[page.offsets[i] + 1]++;
  }
  let widest = 0;
  for (let i = 1; i <= PAGE_SIZE; i++) {
    widest = Math.max(widest, starts[i]);
    starts[i] += starts[i - 1];
  }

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
  return { starts, bones, values, widest };
}
