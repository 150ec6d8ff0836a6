import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { fromDegrees, partTurn } from '../../math/rotation.ts';
import type { Quat } from '../../math/types.ts';
import { updateWorld, type Pose } from '../../model/skeleton/pose.ts';
import type { Skeleton } from '../../model/document.ts';
import { turnOf, turnToward } from '../space.ts';
import type { EffectorSettings } from './settings.ts';

/** An effector's hold on its joint is whole from this Reach on, so that nothing jumps as Reach leaves 0. */
const FULL_GRIP = 0.1;

/** One effector, as of the last `read`. All is in world space. */
export class Effector {
  readonly settings: EffectorSettings;
  readonly node: number;
  readonly fk = vec3d.create();
  readonly fkTurn = quatd.identity();
  /** `goal` is where the artist put the effector. `target` lies on the way there, as far along as Reach says. */
  readonly goal = vec3d.create();
  readonly goalTurn = quatd.identity();
  readonly target = vec3d.create();
  /** Where the body left the joint, before later constraints moved it on. */
  readonly solved = vec3d.create();
  readonly solvedTurn = quatd.identity();
  /** From 0 to 1: how far the joint answers to the target, and how far the rest of the body does. */
  grip = 0;
  pull = 0;

  readonly #skeleton: Skeleton;

  constructor(skeleton: Skeleton, node: number, settings: EffectorSettings) {
    this.#skeleton = skeleton;
    this.node = node;
    this.settings = settings;
  }

  read(pose: Pose): void {
    const { position, rotation, reachT, pull } = this.settings;
    mat4d.getTranslation(pose.world[this.node], this.fk);
    turnOf(this.#skeleton, pose, this.node, this.fkTurn);
    vec3d.copy(position ?? this.fk, this.goal);
    if (rotation) fromDegrees(rotation, this.goalTurn);
    else quatd.copy(this.fkTurn, this.goalTurn);
    vec3d.lerp(this.fk, this.goal, reachT, this.target);
    this.grip = Math.min(1, reachT / FULL_GRIP);
    this.pull = pull * this.grip;
  }

  noteSolved(pose: Pose): void {
    mat4d.getTranslation(pose.world[this.node], this.solved);
    turnOf(this.#skeleton, pose, this.node, this.solvedTurn);
  }

  /** Turns the joint toward the goal's rotation, by its Reach for that. */
  orient(pose: Pose): void {
    if (this.settings.reachR === 0) return;
    turnToward(this.#skeleton, pose, this.node, this.goalTurn, this.settings.reachR);
    updateWorld(pose, this.node);
  }

  /** The fraction `share` of the rotation, away from the FK pose, that Reach asks for. */
  askedTurn(share: number, out: Quat): Quat {
    quatd.multiply(this.goalTurn, quatd.conjugate(this.fkTurn, out), out);
    return partTurn(out, share * this.settings.reachR, out);
  }
}
