import type { Scene } from './scene.ts';
import { compactPage, PAGE_SIZE, pageOf, type MapPage, type WeightMap } from './weight-map.ts';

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
  let page = 0;

  const finishPage = (): void => {
    for (const node of touched) {
      const values = compactPage(dense[node]!);
      if (values) maps.get(node)!.set(page, values);
      dense[node]!.fill(0);
    }
    touched.clear();
  };

  let firstVertex = 0;
  for (const { positions, influences, skin } of parts) {
    const count = positions.length / 3;
    for (let local = 0; influences && skin >= 0 && local < count; local++) {
      const vertex = firstVertex + local;
      if (pageOf(vertex) !== page) finishPage();
      page = pageOf(vertex);
      for (let i = local * influences.perVertex; i < (local + 1) * influences.perVertex; i++) {
        if (influences.weights[i] === 0) continue;
        const node = skins[skin].joints[influences.joints[i]];
        (dense[node] ??= new Float32Array(PAGE_SIZE))[vertex % PAGE_SIZE] += influences.weights[i];
        touched.add(node);
        weighted[skin].add(node);
      }
    }
    firstVertex += count;
  }
  finishPage();
  return { maps, weighted };
}
