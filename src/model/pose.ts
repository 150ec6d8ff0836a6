import { compose, multiplyAffine } from '../math/affine.ts';
import { views } from '../math/types.ts';

/** Numbers in one node's local transform, and where each part of it starts. */
export const LOCAL_SIZE = 10;
export const LOCAL_OFFSETS = { translation: 0, rotation: 3, scale: 7 } as const;

/** Working memory for one posed skeleton. Its owner refills it for each frame. */
export interface Pose {
  readonly parents: Int32Array;
  /** Each node's translation, rotation and scale in its parent's space. The next three are windows onto it. */
  readonly locals: Float64Array;
  readonly translations: readonly Float64Array[];
  readonly rotations: readonly Float64Array[];
  readonly scales: readonly Float64Array[];
  /** Valid after `updateWorld`. */
  readonly world: readonly Float64Array[];
  readonly morphWeights: Float64Array;
}

export function createPose(parents: Int32Array, morphCount = 0): Pose {
  const count = parents.length;
  const locals = new Float64Array(count * LOCAL_SIZE);
  return {
    parents,
    locals,
    translations: views(locals, count, 3, LOCAL_SIZE, LOCAL_OFFSETS.translation),
    rotations: views(locals, count, 4, LOCAL_SIZE, LOCAL_OFFSETS.rotation),
    scales: views(locals, count, 3, LOCAL_SIZE, LOCAL_OFFSETS.scale),
    world: views(new Float64Array(count * 16), count, 16),
    morphWeights: new Float64Array(morphCount),
  };
}

/** One node's world matrix, from its local transform and its parent's world matrix. */
export function updateNode(pose: Pose, node: number): void {
  const matrix = compose(pose.translations[node], pose.rotations[node], pose.scales[node], pose.world[node]);
  if (pose.parents[node] >= 0) multiplyAffine(pose.world[pose.parents[node]], matrix, matrix);
}

/** Forward kinematics. Parents come before their children, so a change to `first` affects no earlier node. */
export function updateWorld(pose: Pose, first = 0): void {
  for (let node = first; node < pose.parents.length; node++) updateNode(pose, node);
}
