import { mat4d, vec3d } from 'wgpu-matrix';
import { IDENTITY, meanScale, tryInverse } from '../../math/affine.ts';
import { boxDiagonal } from '../../math/geometry.ts';
import { DEGREE } from '../../math/scalar.ts';
import { toTriple, type Triple } from '../../math/types.ts';
import { derived } from '../derived.ts';
import type { Document, Model, Skeleton } from '../document.ts';
import { InputError } from '../input-error.ts';
import { LOCAL_SIZE } from './pose.ts';
import type { AddedNode } from '../rig.ts';

/** Bones that are pieces of one longer bone lie in line to within this angle. */
export const IN_LINE = 5 * DEGREE;
/** A new helper's length, as a fraction of the model's size. */
const HELPER_LENGTH = 0.04;

export const skeletonOf = (doc: Document): Skeleton =>
  withAdded(doc.model, doc.rig.helpers, doc.rig.controls);

export const headOf = (skeleton: Skeleton, node: number): Triple => toTriple(skeleton.bindWorld[node], 12);

const nodesByName = derived(
  (skeleton: Skeleton) => new Map(skeleton.names.map((name, node) => [name, node])),
);

export const findNode = (skeleton: Skeleton, name: string): number | undefined =>
  nodesByName(skeleton).get(name);

/** For a name that has been checked. */
export const nodeNamed = (skeleton: Skeleton, name: string): number => findNode(skeleton, name)!;

/** Whether `node` is `top`, or below it. */
export function isWithin({ parents }: Skeleton, top: number, node: number): boolean {
  while (node > top) node = parents[node];
  return node === top;
}

/** The lowest node that both are within, or -1. */
export function commonAncestor({ parents }: Skeleton, a: number, b: number): number {
  while (a !== b) {
    if (a > b) a = parents[a];
    else b = parents[b];
  }
  return a;
}

/** The nodes from `top` down to `bottom`. Empty unless `bottom` is within `top`. */
export function lineage({ parents }: Skeleton, top: number, bottom: number): number[] {
  const nodes: number[] = [];
  for (let node = bottom; node >= top; node = parents[node]) nodes.push(node);
  return nodes.at(-1) === top ? nodes.reverse() : [];
}

/** The metres in one unit of a node's translation, in the bind pose. */
export const parentUnit = ({ parents, bindWorld }: Skeleton, node: number): number =>
  meanScale(bindWorld[parents[node]] ?? IDENTITY) || 1;

/** For each node, the nearest bone above it, or -1. */
export const boneParents = derived(({ parents, bones }: Skeleton): Int32Array =>
  nearestAbove(parents, new Set(bones)),
);

/** For each node, the nearest of `marked` above it, or -1. */
export function nearestAbove(parents: Int32Array, marked: ReadonlySet<number>): Int32Array {
  const above = new Int32Array(parents.length);
  parents.forEach(
    (parent, node) => (above[node] = parent < 0 || marked.has(parent) ? parent : above[parent]),
  );
  return above;
}

type Added = readonly AddedNode[];

const withAdded = derived((model: Model, helpers: Added, controls: Added): Skeleton => {
  const file = model.skeleton;
  if (helpers.length + controls.length === 0) return file;
  const names = [...file.names];
  const parents = [...file.parents];
  const bindWorld = [...file.bindWorld];
  const tails = [...file.tails];
  const locals: number[] = [];
  for (const { name, parent: parentName, head } of [...helpers, ...controls]) {
    const parent = parentName === null ? -1 : names.indexOf(parentName);
    if (parentName !== null && parent < 0) {
      throw new InputError(
        `"${name}" hangs from "${parentName}", which this model does not have, or which is listed after it.`,
      );
    }
    const parentWorld = parent < 0 ? mat4d.identity() : bindWorld[parent];
    const offset = vec3d.transformMat4(head, tryInverse(parentWorld) ?? mat4d.identity());
    names.push(name);
    parents.push(parent);
    bindWorld.push(mat4d.translate(parentWorld, offset));
    tails.push([head[0], head[1] + HELPER_LENGTH * boxDiagonal(model.bounds), head[2]]);
    locals.push(...offset, 0, 0, 0, 1, 1, 1, 1);
  }
  const extend = (pose: Float64Array): Float64Array => {
    const extended = new Float64Array(names.length * LOCAL_SIZE);
    extended.set(pose);
    extended.set(locals, pose.length);
    return extended;
  };
  return {
    names,
    parents: Int32Array.from(parents),
    bones: [...file.bones, ...helpers.map((_, i) => file.names.length + i)],
    defaultPose: extend(file.defaultPose),
    bindPose: extend(file.bindPose),
    bindWorld,
    tails,
  };
});
