// A hand against the floor: it flattens as it is pressed down, and no part of it goes under.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { anatomyOf, type Joint } from '../../humanoid/anatomy.ts';
import { tryInverse } from '../../math/affine.ts';
import { toUnit } from '../../math/direction.ts';
import { partTurn, shortestArc } from '../../math/rotation.ts';
import { lerp, ramp } from '../../math/scalar.ts';
import { toTriple, vectors, type Quat, type Triple, type Vec3 } from '../../math/types.ts';
import { derived } from '../../model/derived.ts';
import type { Document, Model, Skeleton } from '../../model/document.ts';
import { bindPosition } from '../../model/mesh/bind-space.ts';
import { updateWorld, type Pose } from '../../model/skeleton/pose.ts';
import { headOf, isWithin, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { forEachValue } from '../../model/weight-map.ts';
import { spaceOf, turnNode, turnOf, turnToward } from '../space.ts';
import type { Limb } from './limb.ts';

/** The hand may lie flat once it would be under the floor by this share of its length. */
const FLAT_AT = 0.25;
const HALVINGS = 16;
/** A vertex belongs to a bone that has more than this share of it. */
const OWNED = 0.4;
const DOWN = [0, -1, 0];
/** To a cube's faces, edges and corners. */
const DIRECTIONS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => [x, y, z])))
  .filter((direction) => direction.some(Boolean));

interface Outline {
  /** The outermost points of each bone's skin, in that bone's own coordinates. */
  readonly points: readonly { readonly node: number; readonly at: Vec3 }[];
  readonly length: number;
}

const [point, wrist, down] = vectors(3);
const [turn, flat, back] = vectors(3, 4);
const space = mat4d.create();

/** It goes by the file's weights, so that painting does not change a pose. A hand with no skin goes by its joints. */
const outlineOf = derived((model: Model, { node: hand }: Joint): Outline => {
  const { skeleton } = model;
  const bones = skeleton.bones.filter((node) => isWithin(skeleton, hand, node));
  const skin = bones.flatMap((node) => outermostOf(model, node).map((at) => ({ node, at })));
  const found = skin.length > 0 ? skin : bones.map((node) => ({ node, at: skeleton.tails[node] }));
  return {
    points: found.map(({ node, at }) => ({
      node,
      at: vec3d.transformMat4(at, tryInverse(skeleton.bindWorld[node]) ?? mat4d.scaling([0, 0, 0])),
    })),
    length: found.reduce((most, { at }) => Math.max(most, vec3d.distance(at, headOf(skeleton, hand))), 0),
  };
});

function outermostOf(model: Model, node: number): Triple[] {
  const outermost: Triple[] = [];
  forEachValue(model.fileMaps.get(model.skeleton.names[node]) ?? new Map(), (vertex, weight) => {
    if (weight <= OWNED) return;
    const at = toTriple(bindPosition(model, vertex, point));
    DIRECTIONS.forEach((direction, i) => {
      if (!outermost[i] || vec3d.dot(at, direction) > vec3d.dot(outermost[i], direction)) outermost[i] = at;
    });
  });
  return [...new Set(outermost)];
}

export class Hand {
  readonly #skeleton: Skeleton;
  readonly #limb: Limb;
  readonly #outline: Outline;
  /** The way that the palm faces in the bind pose. */
  readonly #palm: Vec3;

  constructor(doc: Document, limb: Limb) {
    this.#skeleton = skeletonOf(doc);
    this.#limb = limb;
    const joint = anatomyOf(doc)!.joints.get(limb.tip.node)!;
    this.#outline = outlineOf(doc.model, joint);
    this.#palm = joint.front;
  }

  /** Call once the arm is solved. Turns the palm down, unless its rotation is held, and moves the wrist by what is left. */
  restOn(pose: Pose, floor: number): void {
    const limb = this.#limb;
    const { node, fk, goal, target, settings, grip } = limb.tip;
    const height = mat4d.getTranslation(pose.world[node], wrist)[1] - floor;
    const depth = this.#depthAfter(pose, quatd.identity(turn)) - height;
    if (depth > 0) this.#flatten(pose, height, depth);

    // The target was lifted by a guess at the hand's thickness. The hand may have that back, until it touches.
    const lifted = target[1] - Math.max(lerp(fk[1], goal[1], settings.reachT), floor);
    const spare = grip * lifted - vec3d.distance(wrist, target);
    const rise = Math.max(this.#depthAfter(pose, quatd.identity(turn)) - height, -Math.max(spare, 0));
    if (rise === 0) return;
    turnOf(this.#skeleton, pose, node, turn);
    vec3d.addScaled(wrist, DOWN, -rise, limb.goal);
    limb.reach(pose);
    turnToward(this.#skeleton, pose, node, turn, 1);
    updateWorld(pose, node);
  }

  /** Turns the palm toward the floor until the hand is clear of it. The turn starts from nothing, so a touch makes no jump. */
  #flatten(pose: Pose, height: number, depth: number): void {
    const { node, settings } = this.#limb.tip;
    toUnit(vec3d.transformMat4Upper3x3(this.#palm, spaceOf(this.#skeleton, pose, node, space), point));
    shortestArc(point, DOWN, flat);
    // A palm that faces up has no one way to turn over, and stays on its back.
    const mayTurn = ramp(-point[1], -1, -0.5) * (1 - settings.reachR);
    let least = 0;
    let most = mayTurn * Math.min(depth / (FLAT_AT * this.#outline.length), 1);
    for (let i = 0; i < HALVINGS; i++) {
      const middle = (least + most) / 2;
      if (this.#depthAfter(pose, partTurn(flat, middle, turn)) > height) least = middle;
      else most = middle;
    }
    turnNode(pose, node, partTurn(flat, most, turn));
    updateWorld(pose, node);
  }

  /** How far the hand would reach below `wrist`, if it were turned about it. */
  #depthAfter(pose: Pose, by: Quat): number {
    vec3d.transformQuat(DOWN, quatd.conjugate(by, back), down);
    let deepest = -Infinity;
    for (const { node, at } of this.#outline.points)
      deepest = Math.max(deepest, vec3d.dot(vec3d.transformMat4(at, pose.world[node], point), down));
    return deepest - vec3d.dot(wrist, down);
  }
}
