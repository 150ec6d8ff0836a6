import { bonesOf, type Bones } from '../model/skeleton/bones.ts';
import { derived } from '../model/derived.ts';
import { partOf, type Binding, type Document, type Model } from '../model/document.ts';
import { PAGE_SIZE, type WeightMap } from '../model/weight-map.ts';
import { lastAtMost } from '../math/scalar.ts';

/** For each binding, the bones whose maps have a value on any of its vertices, in node order. */
export type BoundBones = readonly (readonly number[])[];

export const boundBones = (doc: Document): BoundBones => findBoundBones(doc.model, doc.maps, bonesOf(doc));

/** A rigid part stays rigid, out of reach even of bones without a map, until something is painted on it. */
export const staysRigid = ({ carrier }: Binding, bound: readonly number[]): boolean =>
  carrier >= 0 && bound.length === 0;

export const isRigid = (doc: Document, binding: number): boolean =>
  staysRigid(doc.model.bindings[binding], boundBones(doc)[binding]);

const findBoundBones = derived((model: Model, maps: Document['maps'], bones: Bones): number[][] => {
  const bound = model.bindings.map((): number[] => []);
  for (const bone of bones.all) {
    const map = bone.map === null ? undefined : maps.get(bone.map);
    if (map) for (const binding of bindingsTouched(map, model)) bound[binding].push(bone.node);
  }
  return bound;
});

const bindingsTouched = derived((map: WeightMap, model: Model): Set<number> => {
  const touched = new Set<number>();
  for (const [number, { offsets }] of map) {
    const first = number * PAGE_SIZE;
    for (let i = 0; i < offsets.length;) {
      const part = partOf(model, first + offsets[i]);
      touched.add(part.binding);
      i = Math.max(i, lastAtMost(offsets, part.firstVertex + part.vertexCount - 1 - first)) + 1;
    }
  }
  return touched;
});
