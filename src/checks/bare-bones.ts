// Bones of a limb that lead no skin, and the skin that goes around them and so ought to be theirs.
import { vec3d } from 'wgpu-matrix';
import { clamp } from '../math/scalar.ts';
import { derived } from '../model/derived.ts';
import { memoized } from '../model/memoized.ts';
import { bonesOf, type Bone } from '../model/skeleton/bones.ts';
import { patchesIn, type Patches } from './patches.ts';
import type { Survey } from './survey.ts';

/** Skin goes around a bone if the mean of the unit vectors to it is shorter than this. Half a ring has 0.64. */
const AROUND = 0.6;
/** A vertex is a bare bone's only if those with skin are this many times as far. A twist joint lies along another. */
const CLEARLY = 1.2;

export function goesAround(patches: Patches, vertices: readonly number[], { head, tail }: Bone): boolean {
  const along = vec3d.subtract(tail, head);
  const [pull, way] = [vec3d.create(), vec3d.create()];
  for (const vertex of vertices) {
    vec3d.subtract(patches.placeOf(vertex), head, way);
    const share = clamp(vec3d.dot(way, along) / (vec3d.lengthSq(along) || 1), 0, 1);
    vec3d.add(pull, vec3d.normalize(vec3d.addScaled(way, along, -share, way), way), pull);
  }
  return vec3d.length(pull) < AROUND * vertices.length;
}

/** A bare bone hangs below one that leads skin. So controls that hang from the root are none. */
const sortBones = derived((survey: Survey): { fleshed: Bone[]; bare: Bone[] } => {
  const { all } = bonesOf(survey.doc);
  const leads = new Uint8Array((all.at(-1)?.node ?? -1) + 1);
  for (const node of patchesIn(survey).leading) if (node >= 0) leads[node] = 1;
  const isInLimb = new Set<number>();
  for (const { node, parent } of all) if (leads[node] || isInLimb.has(parent)) isInLimb.add(node);
  return {
    fleshed: all.filter(({ node }) => leads[node]),
    bare: all.filter(({ node, active, map }) => !leads[node] && isInLimb.has(node) && active && map !== null),
  };
});

/** By bare bone, those of `vertices` that are nearest to it, if they go around it. */
export function bareBonesIn(survey: Survey, vertices: Iterable<number>): Map<Bone, number[]> {
  const patches = patchesIn(survey);
  const { fleshed, bare } = sortBones(survey);
  const groups = new Map<Bone, number[]>();
  if (bare.length === 0) return groups;
  for (const vertex of vertices) {
    const distances = bare.map((bone) => patches.distance(vertex, bone));
    const least = distances.reduce((a, b) => Math.min(a, b));
    if (fleshed.every((bone) => patches.distance(vertex, bone) > CLEARLY * least))
      memoized(groups, bare[distances.indexOf(least)], () => []).push(vertex);
  }
  return new Map([...groups].filter(([bone, group]) => goesAround(patches, group, bone)));
}
