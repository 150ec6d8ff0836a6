import { smoothstep } from '../math/scalar.ts';
import type { Model } from '../model/document.ts';
import { surfaceDistances } from '../model/mesh/surface-distance.ts';
import type { Visibility } from '../model/mesh/visibility.ts';
import type { WeightMap } from '../model/weight-map.ts';
import { bordering, combined, mapFromLeaders, setFromMap, shownSet } from './vertex-sets.ts';

/**
 * 1 on the picked vertices, falling smoothly to 0 at `width` metres from them. That is measured along the undeformed
 * surface, across seams and around what is hidden, so it does not jump to the next finger or change with the pose.
 */
export function softened(model: Model, visibility: Visibility, picked: WeightMap, width: number): WeightMap {
  if (!(width > 0) || picked.size === 0) return picked;
  const inside = setFromMap(model, picked);
  const outside = combined(shownSet(model, visibility), inside, 'subtract');
  const border = bordering(model, inside, outside);
  const sources: number[] = [];
  for (let leader = 0; leader < border.length; leader++) if (border[leader]) sources.push(leader);

  const isBlocked = (leader: number): boolean => !outside[leader] && !border[leader];
  const strengths = new Float32Array(inside);
  for (const [leader, distance] of surfaceDistances(model, sources, width, { isBlocked }))
    strengths[leader] = smoothstep(1 - distance / width);
  return mapFromLeaders(model, visibility, strengths);
}
