import type { RawInfluences, Scene } from '../scene.ts';
import { compactPage, PAGE_SIZE, pageOf, type MapPage, type WeightMap } from '../weight-map.ts';

export interface ImportedMaps {
  /** By joint node, with the file's raw values. */
  readonly maps: ReadonlyMap<number, WeightMap>;
  /** For each skin, the nodes that weigh any of its vertices. */
  readonly weighted: readonly Set<number>[];
}

/** Turns influences by vertex into one map for each joint. A joint that one vertex names twice gets the sum. */
export function importMaps({ nodes, skins, parts }: Scene): ImportedMaps {
  const maps = new Map(
    skins.flatMap((skin) => skin.joints).map((node) => [node, new Map<number, MapPage>()]),
  );
  const weighted = skins.map(() => new Set<number>());
  const dense = nodes.map((): Float32Array | undefined => undefined);
  const touched = new Set<number>();
  const lastStretch = new Int32Array(nodes.length).fill(-1);
  let page = 0;

  const finishPage = (): void => {
    for (const node of touched) {
      const values = compactPage(dense[node]!);
      if (values) maps.get(node)!.set(page, values);
      dense[node]!.fill(0);
    }
    touched.clear();
  };

  /** A part's vertices from `first` up to `end` lie on one page, where the first of them is vertex `start`. */
  const addStretch = (
    influences: RawInfluences,
    skin: number,
    first: number,
    end: number,
    start: number,
  ): void => {
    const { perVertex, joints, weights } = influences;
    const nodeOf = skins[skin].joints;
    for (let local = first, offset = start % PAGE_SIZE; local < end; local++, offset++) {
      for (let i = local * perVertex; i < (local + 1) * perVertex; i++) {
        if (weights[i] === 0) continue;
        const node = nodeOf[joints[i]];
        dense[node] ??= new Float32Array(PAGE_SIZE);
        dense[node]![offset] += weights[i];
        if (lastStretch[node] === start) continue;
        lastStretch[node] = start;
        touched.add(node);
        weighted[skin].add(node);
      }
    }
  };

  let firstVertex = 0;
  for (const { positions, influences, skin } of parts) {
    const count = positions.length / 3;
    for (let first = 0, end = 0; influences && skin >= 0 && first < count; first = end) {
      if (pageOf(firstVertex + first) !== page) finishPage();
      page = pageOf(firstVertex + first);
      end = Math.min((page + 1) * PAGE_SIZE - firstVertex, count);
      addStretch(influences, skin, first, end, firstVertex + first);
    }
    firstVertex += count;
  }
  finishPage();
  return { maps, weighted };
}
