// Guesses, from names and shape, what an artist who adds IK to a bone most likely wants. All of it can be changed.
import { vec3d } from 'wgpu-matrix';
import { angleBetween } from '../../math/direction.ts';
import type { Document, Skeleton } from '../../model/document.ts';
import {
  boneParents,
  headOf,
  lineage,
  nodeNamed,
  skeletonOf,
  IN_LINE,
} from '../../model/skeleton/skeleton.ts';

const TWIST = /twist|roll/i;
const TRUNK = /clavicle|collar|shoulder|pelvis|hips|chest|spine|torso/i;
/** A limb's bone is cut into no more pieces than this. A longer run of one name is a tail or a spine. */
const MOST_PIECES = 4;
/** A last bone shorter than `STUB` times its neighbour is a wrist's stub. `COLLAR` finds a collar bone likewise. */
const STUB = 0.35;
const COLLAR = 0.62;

const stemOf = (name: string): string => name.replace(/[^\p{L}]/gu, '');

const boneVectors = (skeleton: Skeleton, nodes: readonly number[]): Float64Array[] =>
  nodes.slice(1).map((node, i) => vec3d.subtract(headOf(skeleton, node), headOf(skeleton, nodes[i])));

/** The joints between `root` and `end` that are no real joints: twist bones, pieces of one bone, and other nodes. */
export function suggestLocks(doc: Document, root: string, end: string): string[] {
  const skeleton = skeletonOf(doc);
  const nodes = lineage(skeleton, nodeNamed(skeleton, root), nodeNamed(skeleton, end));
  const bones = boneVectors(skeleton, nodes);
  const names = nodes.slice(0, -1).map((node) => skeleton.names[node]);
  const stems = names.map(stemOf);
  const isPiece = (i: number): boolean =>
    stems[i] === stems[i - 1] &&
    stems.filter((stem) => stem === stems[i]).length <= MOST_PIECES &&
    angleBetween(bones[i - 1], bones[i]) < IN_LINE;
  const isStub = (i: number): boolean =>
    i === names.length - 1 && i >= 2 && vec3d.length(bones[i]) < STUB * vec3d.length(bones[i - 1]);
  const locked = names.filter(
    (name, i) => i > 0 && (!skeleton.bones.includes(nodes[i]) || TWIST.test(name) || isPiece(i) || isStub(i)),
  );
  return names.length - locked.length >= 2 ? locked : [];
}

/** The top of the limb that `end` is on. Undefined if no bone is above it. */
export function suggestRoot(doc: Document, end: string): string | undefined {
  const skeleton = skeletonOf(doc);
  const { names, bones } = skeleton;
  const parents = boneParents(skeleton);
  const hasChildren = new Set(bones.map((bone) => parents[bone]));
  const line = [nodeNamed(skeleton, end)];
  // Twist bones and props hang from a limb as leaves, and do not end it.
  const forksAt = (node: number): boolean =>
    bones.some((bone) => parents[bone] === node && bone !== line[0] && hasChildren.has(bone));
  while (parents[line[0]] >= 0 && (line.length < 3 || !forksAt(parents[line[0]])))
    line.unshift(parents[line[0]]);

  while (line.length > 3) {
    const locked = suggestLocks(doc, names[line[0]], end);
    const joints = line.filter((node) => !locked.includes(names[node]));
    const lengths = boneVectors(skeleton, joints).map((bone) => vec3d.length(bone));
    const isCollar = lengths.length === 3 && lengths[0] < COLLAR * lengths[1];
    const isTrunk = TRUNK.test(names[line[0]]) && !TRUNK.test(names[line.at(-2)!]);
    if (lengths.length <= 2 || !(isCollar || isTrunk)) break;
    line.splice(0, line.indexOf(joints[1]));
  }
  return line.length > 1 ? names[line[0]] : undefined;
}
