// Files do not store a bind pose. It is recovered here from inverse binds, some of which are placeholders.
import { mat4d, vec3d } from 'wgpu-matrix';
import { compose, decompose, IDENTITY, meanScale, tryInverse } from '../../math/affine.ts';
import { median } from '../../math/scalar.ts';
import type { Mat4 } from '../../math/types.ts';
import type { Binding } from '../document.ts';
import { createPose, type Pose } from '../skeleton/pose.ts';
import type { Skin } from '../scene.ts';

/** A joint whose default-pose scale is further than this factor from the median has a placeholder bind. */
const SCALE_SPREAD = 2;
/** A joint is at the origin if it is within this share of its distance from the joint above. */
const AT_ORIGIN = 0.01;

export interface BindPose {
  readonly locals: Float64Array;
  readonly world: readonly Mat4[];
  /** One for each skin. */
  readonly bindings: Binding[];
}

/**
 * Each skin's shallowest valid joint stays where its parent puts it, which places the undeformed mesh, unless
 * a node does. The skin's other valid joints follow from their inverse binds. All other nodes keep their default offset.
 *
 * @param weighted For each skin, the nodes that weigh any of its vertices.
 */
export function recoverBindPose(
  defaults: Pose,
  skins: readonly Skin[],
  weighted: readonly Set<number>[],
): BindPose {
  const valid = skins.map((skin, i) => validJoints(defaults, skin, weighted[i]));
  const skinsOf = Array.from(defaults.parents, (): number[] => []);
  valid.forEach((joints, skin) => joints.forEach((_, node) => skinsOf[node].push(skin)));

  const pose = createPose(defaults.parents);
  pose.locals.set(defaults.locals);
  const placed = new Map<number, { rest: Mat4; reference: number }>();
  skins.forEach(({ restNode }, skin) => {
    if (restNode !== undefined)
      placed.set(skin, { rest: mat4d.clone(defaults.world[restNode]), reference: -1 });
  });
  for (const node of shallowestFirst(pose.parents)) {
    const translation = pose.translations[node];
    const rotation = pose.rotations[node];
    const scale = pose.scales[node];
    const parentWorld = pose.parents[node] < 0 ? mat4d.identity() : pose.world[pose.parents[node]];
    const world = mat4d.multiply(
      parentWorld,
      compose(translation, rotation, scale, mat4d.create()),
      pose.world[node],
    );

    const leader = skinsOf[node].find((skin) => placed.has(skin));
    const fromParent = tryInverse(parentWorld);
    if (leader !== undefined && fromParent) {
      mat4d.multiply(placed.get(leader)!.rest, mat4d.inverse(valid[leader].get(node)!), world);
      decompose(mat4d.multiply(fromParent, world), translation, rotation, scale);
    }
    for (const skin of skinsOf[node]) {
      if (!placed.has(skin))
        placed.set(skin, { rest: mat4d.multiply(world, valid[skin].get(node)!), reference: node });
    }
  }

  const bindings = skins.map((skin, i): Binding => {
    const { rest, reference } = placed.get(i) ?? { rest: mat4d.identity(), reference: -1 };
    const anchor = skin.restNode ?? skeletonParent(pose.parents, skin, reference);
    const fromAnchor = anchor < 0 ? undefined : tryInverse(pose.world[anchor]);
    return {
      rest,
      anchor: fromAnchor ? anchor : -1,
      anchorOffset: fromAnchor ? mat4d.multiply(fromAnchor, rest) : rest,
      inverseBinds: inverseBindsWhere(skin, (node) => valid[i].has(node) || weighted[i].has(node)),
      fileInverseBinds: skin.inverseBinds,
      carrier: -1,
    };
  });
  return { locals: pose.locals, world: pose.world, bindings };
}

function validJoints(defaults: Pose, skin: Skin, weighted: ReadonlySet<number>): Map<number, Mat4> {
  const scales = new Map<number, number>();
  for (const [node, inverseBind] of inverseBindsWhere(skin, () => true)) {
    const scale = meanScale(mat4d.multiply(defaults.world[node], inverseBind));
    if (scale > 0) scales.set(node, scale);
  }
  const ofWeighted = [...scales].filter(([node]) => weighted.has(node)).map(([, scale]) => scale);
  const typical = median(ofWeighted) ?? median([...scales.values()]) ?? 1;
  const valid = inverseBindsWhere(skin, (node) => {
    const ratio = (scales.get(node) ?? 0) / typical;
    return ratio >= 1 / SCALE_SPREAD && ratio <= SCALE_SPREAD;
  });
  for (const node of [...valid.keys()].sort((a, b) => a - b))
    if (!weighted.has(node) && isUnbound(defaults, valid, node)) valid.delete(node);
  return valid;
}

/** Exporters give an identity to joints that weigh nothing. It is a true bind only for one that hangs at the mesh's origin. */
function isUnbound(defaults: Pose, inverseBinds: ReadonlyMap<number, Mat4>, node: number): boolean {
  if (!mat4d.equalsApproximately(inverseBinds.get(node)!, IDENTITY)) return false;
  let above = defaults.parents[node];
  while (above >= 0 && !inverseBinds.has(above)) above = defaults.parents[above];
  if (above < 0) return false;
  const bound = mat4d.inverse(inverseBinds.get(above)!);
  const toMesh = mat4d.multiply(bound, mat4d.inverse(defaults.world[above]));
  const hangsAt = vec3d.transformMat4(mat4d.getTranslation(defaults.world[node]), toMesh);
  return vec3d.length(hangsAt) > AT_ORIGIN * vec3d.distance(hangsAt, mat4d.getTranslation(bound));
}

/** A joint that the skin lists twice takes its first inverse bind. */
function inverseBindsWhere(skin: Skin, keep: (node: number) => boolean): Map<number, Mat4> {
  const kept = new Map<number, Mat4>();
  skin.joints.forEach((node, i) => {
    if (keep(node) && !kept.has(node)) kept.set(node, skin.inverseBinds[i]);
  });
  return kept;
}

function shallowestFirst(parents: Int32Array): number[] {
  const depths: number[] = [];
  for (const parent of parents) depths.push(parent < 0 ? 0 : depths[parent] + 1);
  return [...depths.keys()].sort((a, b) => depths[a] - depths[b]);
}

/** The node above the topmost of the skin's joints on the way up from `joint`, or -1. */
function skeletonParent(parents: Int32Array, skin: Skin, joint: number): number {
  const joints = new Set(skin.joints);
  let parent = -1;
  for (let node = joint; node >= 0; node = parents[node]) if (joints.has(node)) parent = parents[node];
  return parent;
}
