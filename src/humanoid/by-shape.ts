// Finds arms and legs where names say nothing: as mirrored pairs of branches, in the bind pose.
import { vec3d } from 'wgpu-matrix';
import { angleBetween } from '../math/direction.ts';
import { DEGREE } from '../math/scalar.ts';
import { sumOf } from '../math/sum.ts';
import type { Vec3 } from '../math/types.ts';
import { type Model } from '../model/document.ts';
import type { RoleNodes } from '../model/roles.ts';
import { fileBonePairsOf } from '../model/mesh/mirror-pairs.ts';
import { boneParents, headOf, IN_LINE } from '../model/skeleton/skeleton.ts';
import { fleshOf } from './flesh.ts';

/** The two long bones of a limb make up at least this share of it, from the trunk to the tip. */
const MAIN_SHARE = 0.5;
/** No elbow is bent this far in a bind pose. */
const HELD = 95 * DEGREE;

interface Branch {
  /** The longest line of bones from the trunk outward. */
  readonly bones: readonly number[];
  readonly length: number;
}

/** Four limbs end in four bones. This spares a skeleton with fewer the search for its mirror plane, which reads every vertex. */
export function hasEndsForLimbs({ skeleton }: Model): boolean {
  const parents = boneParents(skeleton);
  const inner = new Set(skeleton.bones.map((bone) => parents[bone]));
  return skeleton.bones.filter((bone) => !inner.has(bone)).length >= 4;
}

export function limbsByShape(model: Model): RoleNodes {
  if (!hasEndsForLimbs(model)) return {};
  const { skeleton } = model;
  const { below } = fleshOf(model);
  const parents = boneParents(skeleton);
  const pairs = fileBonePairsOf(model);
  const head = (bone: number): Vec3 => headOf(skeleton, bone);
  const isSided = (bone: number): boolean => pairs[bone] >= 0 && pairs[bone] !== bone;

  const branches = new Map<number, Branch>();
  for (const bone of skeleton.bones.toReversed()) {
    const own = branches.get(bone) ?? {
      bones: [bone],
      length: vec3d.distance(head(bone), skeleton.tails[bone]),
    };
    branches.set(bone, own);
    const parent = parents[bone];
    if (parent < 0 || !isSided(bone)) continue;
    const length = own.length + vec3d.distance(head(parent), head(bone));
    if (length > (branches.get(parent)?.length ?? 0))
      branches.set(parent, { bones: [parent, ...own.bones], length });
  }
  const limbs = skeleton.bones
    .filter((bone) => bone < pairs[bone] && !isSided(parents[bone]) && below[bone] > 0)
    .map((bone) => branches.get(bone)!)
    .filter(({ bones }) => bones.length >= 3);
  const lowest = ({ bones }: Branch): number => Math.min(...bones.map((bone) => head(bone)[1]));
  const [leg, ...others] = limbs.toSorted((a, b) => lowest(a) - lowest(b));
  const [arm] = others.toSorted((a, b) => below[b.bones[0]] * b.length - below[a.bones[0]] * a.length);
  if (!arm) return {};

  const legJoints = mainJoints(leg, head);
  const armJoints = mainJoints(withoutHeldEnd(arm, head, below), head);
  const [hip, knee, ankle] = legJoints.map(head);
  // Toes and knees point forward.
  const forward = vec3d.add(
    vec3d.subtract(skeleton.tails[leg.bones.at(-1)!], ankle),
    vec3d.subtract(knee, vec3d.midpoint(hip, ankle)),
  );
  const toLeft = vec3d.cross([0, 1, 0], forward);
  const sided = (joints: readonly number[], parts: readonly string[]): [string, number][] => {
    const isLeft = vec3d.dot(vec3d.subtract(head(joints[1]), head(pairs[joints[1]])), toLeft) > 0;
    return joints.flatMap((bone, i) => [
      [`left${parts[i]}`, isLeft ? bone : pairs[bone]],
      [`right${parts[i]}`, isLeft ? pairs[bone] : bone],
    ]);
  };
  return Object.fromEntries([
    ...sided(legJoints, ['UpperLeg', 'LowerLeg', 'Foot']),
    ...sided(armJoints, ['UpperArm', 'LowerArm', 'Hand']),
  ]);
}

/** An end bone that moves nothing, far off the line of the arm, marks the tip of something held, and is no hand. */
function withoutHeldEnd(arm: Branch, head: (bone: number) => Vec3, below: Float64Array): Branch {
  const { bones } = arm;
  if (bones.length <= 3 || below[bones.at(-1)!] > 0) return arm;
  const [elbow, wrist, tip] = bones.slice(-3).map(head);
  if (angleBetween(vec3d.subtract(wrist, elbow), vec3d.subtract(tip, wrist)) < HELD) return arm;
  const kept = bones.slice(0, -1);
  const spans = kept.slice(1).map((bone, i) => vec3d.distance(head(kept[i]), head(bone)));
  return { bones: kept, length: sumOf(spans, (span) => span) };
}

/** The ends of the two longest bones in a row. If those are too short to be the limb, each must be in pieces. */
function mainJoints({ bones, length }: Branch, head: (bone: number) => Vec3): number[] {
  const spans = ([a, b, c]: readonly number[]): number[] => [
    vec3d.distance(head(a), head(b)),
    vec3d.distance(head(b), head(c)),
  ];
  const size = (joints: readonly number[]): number => spans(joints)[0] * spans(joints)[1];
  const bone = (i: number): Vec3 => vec3d.subtract(head(bones[i + 1]), head(bones[i]));
  const inLine = (first: number, pieces: number): boolean =>
    pieces === 1 || angleBetween(bone(first), bone(first + pieces - 1)) < IN_LINE;
  const best = [1, 2, 3].flatMap((pieces) =>
    bones
      .slice(2 * pieces)
      .flatMap((end, i) =>
        inLine(i, pieces) && inLine(i + pieces, pieces) ? [[bones[i], bones[i + pieces], end]] : [],
      )
      .sort((a, b) => size(b) - size(a))
      .slice(0, 1),
  );
  return best.find((joints) => spans(joints)[0] + spans(joints)[1] >= MAIN_SHARE * length) ?? best[0];
}
