import { partOf, type Document } from '../model/document.ts';
import { takesFromParent } from '../model/rig.ts';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import { EMPTY_MAP, expandPage, forEachValue, PAGE_SIZE, type WeightMap } from '../model/weight-map.ts';
import { isRigid } from './bound-bones.ts';

/** The bones that weigh any vertex, or any that is non-zero in `vertices`. A bone without a map may reach them all. */
export function weighingBones(doc: Document, vertices?: WeightMap): Bone[] {
  const carriers = rigidCarriers(doc, vertices);
  const { all, byNode } = bonesOf(doc);
  const weighs = (bone: Bone | undefined): boolean => {
    if (!bone?.active || vertices?.size === 0) return false;
    if (takesFromParent(bone) && !weighs(byNode.get(bone.parent))) return false;
    if (bone.map === null) return true;
    const map = doc.maps.get(bone.map) ?? EMPTY_MAP;
    return vertices ? overlaps(map, vertices) : map.size > 0;
  };
  return all.filter((bone) => carriers.has(bone.node) || weighs(bone));
}

function rigidCarriers(doc: Document, vertices: WeightMap | undefined): Set<number> {
  const { model } = doc;
  const bindings = new Set(vertices ? [] : model.bindings.keys());
  if (vertices && model.bindings.some(({ carrier }) => carrier >= 0))
    forEachValue(vertices, (vertex) => bindings.add(partOf(model, vertex).binding));
  const rigid = [...bindings].filter((binding) => isRigid(doc, binding));
  return new Set(rigid.map((binding) => model.bindings[binding].carrier));
}

const dense = new Float32Array(PAGE_SIZE);

function overlaps(map: WeightMap, vertices: WeightMap): boolean {
  for (const [number, { offsets }] of map) {
    const chosen = vertices.get(number);
    if (!chosen) continue;
    expandPage(chosen, dense);
    if (offsets.some((offset) => dense[offset] !== 0)) return true;
  }
  return false;
}
