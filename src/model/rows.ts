import type { Document } from './document.ts';
import { pageOf, valueAt, type WeightMap } from './weight-map.ts';

/** One vertex's values, by map name. */
export type Row = Map<string, number>;

/** Reads across maps, looking only at those that have values near the vertex. */
export class RowReader {
  readonly #maps: Document['maps'];
  readonly #byPage = new Map<number, [string, WeightMap][]>();

  constructor(maps: Document['maps']) {
    this.#maps = maps;
  }

  /** A new row with the vertex's non-zero values, in the order of the maps. */
  read(vertex: number): Row {
    const page = pageOf(vertex);
    if (!this.#byPage.has(page))
      this.#byPage.set(
        page,
        [...this.#maps].filter(([, map]) => map.has(page)),
      );
    const row: Row = new Map();
    for (const [name, map] of this.#byPage.get(page)!) {
      const value = valueAt(map, vertex);
      if (value !== 0) row.set(name, value);
    }
    return row;
  }
}
