import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import { EMPTY_MAP } from '../model/weight-map.ts';
import { WeightReader } from '../weights/weight-reader.ts';
import type { Edit } from './edit.ts';
import { freeMapName } from './maps.ts';
import { verticesIn, type Scope } from './operations.ts';
import { editRows } from './rows.ts';
import { setBone } from './settings.ts';

/** Smaller weights are dropped, or a bone without a map would leave a value on every vertex. */
const NEGLIGIBLE = 1e-6;

/**
 * Writes a state's weights into the maps, so that state C then shows what that state did. Bones that shared a
 * map get one each. Over the whole model, so do bones without one, and every bone goes back to following the pane.
 */
export const bake =
  (state: State, scope: Scope = {}): Edit =>
  (before) => {
    const whole = !scope.selection?.size;
    const doc = separateMaps(before, whole);
    const { byNode } = bonesOf(doc);
    const reader = new WeightReader(before);
    return editRows(doc, verticesIn(doc, scope), (leader) => {
      const { influences, count } = reader.read(leader, state);
      return influences.slice(0, count).flatMap(({ bone, weight }): [string, number][] => {
        const { map, active } = byNode.get(bone.node)!;
        return map === null || !active ? [] : [[map, Math.abs(weight) < NEGLIGIBLE ? 0 : weight]];
      });
    });
  };

function separateMaps(before: Document, whole: boolean): Document {
  const { all, byMap } = bonesOf(before);
  return all.reduce((doc, { name, map, active }) => {
    if (!active || (map === null ? !whole : before.rig.lockedMaps.includes(map))) return doc;
    if (map === null || byMap.get(map)![0].name !== name || byMap.get(map)!.some((bone) => !bone.active)) {
      const own = freeMapName(doc, name);
      const maps = new Map(doc.maps).set(own, (map === null ? undefined : doc.maps.get(map)) ?? EMPTY_MAP);
      doc = setBone(name, { map: own })({ ...doc, maps });
    }
    return whole ? setBone(name, { state: null, strength: 1, scaleByLength: false, range: null })(doc) : doc;
  }, before);
}
