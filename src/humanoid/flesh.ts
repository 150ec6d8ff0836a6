import { derived } from '../model/derived.ts';
import type { Model } from '../model/document.ts';
import { forEachValue } from '../model/weight-map.ts';

/** The share of the file's vertices that each node moves: by its own weights, and with all that is below it. */
export const fleshOf = derived(({ skeleton, fileMaps, parts, bindings, vertexCount }: Model) => {
  const { names, parents } = skeleton;
  const own = new Float64Array(names.length);
  names.forEach((name, node) => {
    const map = fileMaps.get(name);
    if (map) forEachValue(map, (_, value) => (own[node] += Math.abs(value) / vertexCount));
  });
  for (const part of parts) {
    const { carrier } = bindings[part.binding];
    if (carrier >= 0) own[carrier] += part.vertexCount / vertexCount;
  }
  // A skeleton alone gives no way to tell its body from its controls, so all bones count alike.
  if (vertexCount === 0) for (const bone of skeleton.bones) own[bone] = 1 / skeleton.bones.length;
  const below = own.slice();
  for (let node = names.length - 1; node >= 0; node--)
    if (parents[node] >= 0) below[parents[node]] += below[node];
  return { own, below };
});
