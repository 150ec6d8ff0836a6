// Poses a humanoid in a person's terms. It changes only rotations, and the place of the hips.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { vectorInto } from '../math/affine.ts';
import { across, toUnit } from '../math/direction.ts';
import { frameChange, shortestArc, turnInto } from '../math/rotation.ts';
import { clamp, DEGREE } from '../math/scalar.ts';
import { toTriple, type Quat, type Triple, type Vec3 } from '../math/types.ts';
import type { Side } from '../model/roles.ts';
import { createPose, parentWorld, updateWorld, type Pose } from '../model/skeleton/pose.ts';
import { headOf } from '../model/skeleton/skeleton.ts';
import { motionAxesOf, type Anatomy, type Joint } from './anatomy.ts';
import type { Ranges } from './ranges.ts';

/** In degrees, as `Ranges` counts them. */
export type Angles = { readonly [Motion in keyof Ranges]?: number };

export class Poser {
  readonly body: Anatomy;
  /** It starts as the bind pose. */
  readonly pose: Pose;

  constructor(body: Anatomy) {
    this.body = body;
    this.pose = createPose(body.skeleton.parents);
    this.pose.locals.set(body.skeleton.bindPose);
    updateWorld(this.pose);
  }

  jointAt(node: number | undefined): Joint {
    return this.body.joints.get(node!)!;
  }

  placeOf(node: number): Triple {
    return toTriple(this.pose.world[node], 12);
  }

  /** Where a direction of the bind pose points now, if it has moved with `node`. */
  carried(node: number, direction: Vec3): Vec3 {
    const own = vectorInto(this.body.skeleton.bindWorld[node], direction);
    const result = vec3d.transformMat4Upper3x3(own, this.pose.world[node]);
    toUnit(result);
    return result;
  }

  /** A direction in the bind pose, from how far it goes out to that side, up and forward. */
  direction(side: Side, [out, up, forward]: Triple): Vec3 {
    const { mirror } = this.jointAt(this.body.nodes[`${side}UpperArm`]);
    const result = vec3d.scale(this.body.left, mirror * out);
    vec3d.addScaled(result, this.body.up, up, result);
    return vec3d.addScaled(result, this.body.forward, forward, result);
  }

  /** Brings a joint that has not yet moved to these angles. A body without that joint stays as it is. */
  set(node: number | undefined, angles: Angles): void {
    if (node === undefined) return;
    const joint = this.jointAt(node);
    const axes = motionAxesOf(joint);
    const rest: Angles = joint.rest;
    for (const motion of ['bend', 'sideways', 'twist'] as const) {
      const angle = angles[motion];
      if (angle !== undefined) this.turn(node, this.carried(node, axes[motion]), angle - (rest[motion] ?? 0));
    }
  }

  /** About a unit axis in the world. */
  turn(node: number, axis: Vec3, degrees: number): void {
    this.#rotate(node, quatd.fromAxisAngle(axis, degrees * DEGREE));
  }

  /** Points a joint's bone along a direction in the world. With `front`, it is rolled to bend that way. */
  aim(node: number, along: Vec3, front?: Vec3): void {
    const joint = this.jointAt(node);
    const [wasAlong, wasFront] = [joint.along, joint.front].map((axis) => this.carried(node, axis));
    const turn = quatd.create();
    this.#rotate(
      node,
      front ? frameChange(wasAlong, wasFront, along, front, turn) : shortestArc(wasAlong, along, turn),
    );
  }

  moveHips(offset: Vec3): void {
    const hips = this.body.nodes.hips!;
    const translation = this.pose.translations[hips];
    vec3d.add(translation, vectorInto(parentWorld(this.pose, hips), offset), translation);
    updateWorld(this.pose, hips);
  }

  /** Puts a foot where it stands in the bind pose. The knee's hinge keeps its direction, as far as it can. */
  plant(side: Side): void {
    const { nodes, skeleton } = this.body;
    const [hip, knee, ankle] = (['UpperLeg', 'LowerLeg', 'Foot'] as const).map((part) =>
      this.jointAt(nodes[`${side}${part}`]),
    );
    const [thigh, shin] = this.legLengths(side);
    const target = headOf(skeleton, ankle.node);
    const line = vec3d.subtract(target, this.placeOf(hip.node));
    const reach = toUnit(line);
    const kneeward = vec3d.create();
    across(vec3d.cross(this.carried(hip.node, motionAxesOf(hip).bend), line), line, kneeward);
    const cosine = clamp((thigh ** 2 + reach ** 2 - shin ** 2) / (2 * thigh * reach) || 1, -1, 1);
    const toKnee = vec3d.addScaled(vec3d.scale(line, cosine), kneeward, Math.sqrt(1 - cosine ** 2));
    const hinge = vec3d.cross(line, kneeward);
    this.aim(hip.node, toKnee, vec3d.cross(hinge, toKnee));
    const toAnkle = vec3d.subtract(target, this.placeOf(knee.node));
    this.aim(knee.node, toAnkle, vec3d.cross(toAnkle, hinge));
    this.aim(ankle.node, ankle.along, ankle.front);
  }

  legLengths(side: Side): [thigh: number, shin: number] {
    const [hip, knee, ankle] = (['UpperLeg', 'LowerLeg', 'Foot'] as const).map(
      (part) => this.pose.world[this.body.nodes[`${side}${part}`]!],
    );
    const place = mat4d.getTranslation;
    return [vec3d.distance(place(hip), place(knee)), vec3d.distance(place(knee), place(ankle))];
  }

  /** By a rotation in the world. */
  #rotate(node: number, turn: Quat): void {
    const rotation = this.pose.rotations[node];
    quatd.multiply(turnInto(parentWorld(this.pose, node), turn, quatd.create()), rotation, rotation);
    quatd.normalize(rotation, rotation);
    updateWorld(this.pose, node);
  }
}
