// Files give joints, not bones. A tail comes from the hierarchy and the mesh, never from an assumed axis.
import { vec3d } from 'wgpu-matrix';
import { toTriple, type Triple, type Vec3 } from '../../math/types.ts';

/** Joints nearer than this fraction of the model's size count as one place. */
const SAME_PLACE = 1e-4;
/** The length of a leaf that weighs nothing, as a fraction of the bone before it. */
const BARE_LEAF = 0.3;
/** How much a child's share of the descendants counts beside its direction, which scores from −1 to 1. */
const LINEAGE_BONUS = 0.75;

export interface TailClues {
  readonly bones: readonly number[];
  /** For each node, the nearest bone above it, or -1. */
  readonly parents: Int32Array;
  readonly heads: readonly Triple[];
  /** The weighted centre of the vertices that each bone weighs, where it weighs any. */
  readonly centres: ReadonlyMap<number, Vec3>;
  readonly modelSize: number;
}

/** A tail for each node, in the space of the heads. A node that is not a bone gets its head. */
export function inferTails({ bones, parents, heads, centres, modelSize }: TailClues): Triple[] {
  const apart = (a: Vec3, b: Vec3): boolean => vec3d.distance(a, b) > SAME_PLACE * modelSize;
  const descendants = heads.map(() => 1);
  // A child that sits on its parent's head says nothing about direction, so its own children stand in.
  const onward = heads.map((): number[] => []);
  for (const bone of bones.toReversed()) {
    const parent = parents[bone];
    if (parent < 0) continue;
    descendants[parent] += descendants[bone];
    onward[parent].unshift(...(apart(heads[bone], heads[parent]) ? [bone] : onward[bone]));
  }

  const tails = [...heads];
  for (const bone of bones) {
    const head = heads[bone];
    let before = parents[bone];
    while (before >= 0 && !apart(head, heads[before])) before = parents[before];
    const incoming = before < 0 ? vec3d.zero() : vec3d.subtract(head, heads[before]);
    const centre = centres.get(bone);
    const toFlesh = centre && apart(centre, head) ? vec3d.subtract(centre, head) : undefined;

    if (onward[bone].length === 0) {
      // Flesh that is spread evenly along a bone has its centre half way to the tail.
      tails[bone] = toTriple(vec3d.addScaled(head, toFlesh ?? incoming, toFlesh ? 2 : BARE_LEAF));
      continue;
    }
    const toward = (point: Vec3): Vec3 => vec3d.normalize(vec3d.subtract(point, head));
    const heading = vec3d.normalize(
      vec3d.add(vec3d.normalize(incoming), vec3d.normalize(toFlesh ?? incoming)),
    );
    const score = (child: number): number =>
      vec3d.dot(toward(heads[child]), heading) + (2 * LINEAGE_BONUS * descendants[child]) / descendants[bone];
    tails[bone] = heads[onward[bone].reduce((best, child) => (score(child) > score(best) ? child : best))];
  }
  return tails;
}
