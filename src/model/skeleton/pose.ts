import { mat4d } from 'wgpu-matrix';
import { composeUnder, IDENTITY } from '../../math/affine.ts';
import { vectors, views, type Mat4 } from '../../math/types.ts';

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
  /**
   * Where `sheared` is set, a node's local matrix is its transform × its shear. A stretch along a bone that lies
   * on none of its own axes needs one, and so does a child that is to escape its parent's stretch.
   */
  readonly shears: readonly Float64Array[];
  readonly sheared: Uint8Array;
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
    shears: vectors(count, 16),
    sheared: new Uint8Array(count),
    world: vectors(count, 16),
    morphWeights: new Float64Array(morphCount),
  };
}

/** A node's translation, rotation and scale, as windows onto a list that is laid out as `Pose.locals`. */
export function localOf(locals: Float64Array, node: number): Float64Array[] {
  const { translation, rotation, scale } = LOCAL_OFFSETS;
  const own = locals.subarray(node * LOCAL_SIZE, (node + 1) * LOCAL_SIZE);
  return [own.subarray(translation, rotation), own.subarray(rotation, scale), own.subarray(scale)];
}

export type Locals = Pick<Pose, 'locals' | 'sheared' | 'shears'>;

/** `parent` × the node's local matrix. */
export function placeUnder(parent: Mat4, pose: Locals, node: number, out: Mat4): void {
  composeUnder(parent, pose.locals, node * LOCAL_SIZE, out);
  if (pose.sheared[node]) mat4d.multiply(out, pose.shears[node], out);
}

export const parentWorld = (pose: Pose, node: number): Mat4 =>
  pose.parents[node] < 0 ? IDENTITY : pose.world[pose.parents[node]];

/** One node's world matrix, from its local transform and its parent's world matrix. */
export function updateNode(pose: Pose, node: number): void {
  placeUnder(parentWorld(pose, node), pose, node, pose.world[node]);
}

/** Forward kinematics. Parents come before their children, so a change to `first` affects no earlier node. */
export function updateWorld(pose: Pose, first = 0): void {
  for (let node = first; node < pose.parents.length; node++) updateNode(pose, node);
}

/** The parts of a node's local transform, in the order of `localOf`. */
export const LOCAL_PATHS = ['translation', 'rotation', 'scale'] as const;
