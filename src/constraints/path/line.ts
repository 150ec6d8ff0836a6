// Which bones a path takes. A snake's skeleton hangs from its head, which faces away from all the bones after it.
import { vec3d } from 'wgpu-matrix';
import { fleshOf } from '../../humanoid/flesh.ts';
import type { Document } from '../../model/document.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import { isWithin, skeletonOf } from '../../model/skeleton/skeleton.ts';

/** A line goes on past a fork if one branch is this many times as long as any other. */
const MAIN_BRANCH = 3;

/** Whether `next` hangs from `bone`, but lies behind it. A tail that the artist has placed is taken as meant. */
function facesAway(doc: Document, bone: Bone, next: Bone): boolean {
  const along = vec3d.subtract(bone.tail, bone.head);
  return (
    isWithin(skeletonOf(doc), bone.node, next.node) &&
    !doc.rig.bones.get(bone.name)?.tail &&
    vec3d.dot(along, vec3d.subtract(next.head, bone.head)) < 0 &&
    vec3d.dot(along, vec3d.subtract(next.tail, next.head)) < 0
  );
}

/**
 * How many of the first bones ride on the bone after them, since the path would turn them round: a head that faces away,
 * a root above it, and a neck that is shorter than it.
 */
export function countPassengers(doc: Document, bones: readonly Bone[]): number {
  const head = bones
    .slice(0, 2)
    .findLastIndex((bone, i) => bones[i + 1] && facesAway(doc, bone, bones[i + 1]));
  if (head < 0) return 0;
  const hasNeck = bones.length > head + 2 && bones[head + 1].length < bones[head].length;
  return head + (hasNeck ? 2 : 1);
}

/** The line of bones from `name` down, without a root that only holds a head, or with the head that it would leave behind. */
export function lineFrom(doc: Document, name: string): string[] {
  const { all, byName, byNode } = bonesOf(doc);
  const lengths = new Map<Bone, number>();
  const branches = new Map<number, Bone[]>(all.map(({ node }) => [node, []]));
  for (const bone of all.toReversed()) {
    const below = branches.get(bone.node)!.sort((a, b) => lengths.get(b)! - lengths.get(a)!);
    lengths.set(bone, bone.length + (lengths.get(below[0]) ?? 0));
    branches.get(bone.parent)?.push(bone);
  }
  const after = (bone: Bone): Bone | undefined => {
    const [longest, second] = branches.get(bone.node)!;
    return !second || lengths.get(longest)! > MAIN_BRANCH * lengths.get(second)! ? longest : undefined;
  };
  const line: Bone[] = [];
  for (let bone = byName.get(name); bone; bone = after(bone)) line.push(bone);

  const { own } = fleshOf(doc.model);
  const isTopOfBody = (bone: Bone | undefined): boolean =>
    !bone || (!own[bone.parent] && isTopOfBody(byNode.get(bone.parent)));
  const above = byNode.get(line[0].parent);
  if (above && isTopOfBody(above) && after(above) === line[0] && facesAway(doc, above, line[0]))
    line.unshift(above);
  else if (line.length > 2 && !own[line[0].node] && facesAway(doc, line[1], line[2])) line.shift();
  return line.map((bone) => bone.name);
}
