// A knee or an elbow bends one way. The solver keeps whatever bend it is given, so this gives it a pose that is bent
// the right way, and afterwards adds the difference to its result. All is in the solver's space.
import { quatd, vec3d } from 'wgpu-matrix';
import { across, angleAbout, angleBetween, toUnit, turnAbout } from '../../math/direction.ts';
import { shortestArc } from '../../math/rotation.ts';
import { clamp, DEGREE, ramp } from '../../math/scalar.ts';
import { vectors, type Quat, type Vec3 } from '../../math/types.ts';
import type { ChainSolver } from './solver.ts';

/** Below `DOUBTFUL_BEND`, a limb's plane is an accident of the rig. From `SURE_BEND` on, it is intended. */
export const DOUBTFUL_BEND = 12 * DEGREE;
export const SURE_BEND = 30 * DEGREE;
/** A plane within `NATURAL` of the knee's own is left as it is. From `ASTRAY` on, it is wholly corrected. */
const NATURAL = 20 * DEGREE;
const ASTRAY = 40 * DEGREE;
/** The knee of a longer chain leaves any bend beyond this to the solver. */
const DEEPEST = 130 * DEGREE;

const [upper, lower, line, moved, bent, wantedAxis] = vectors(6);
const [swing, turn] = vectors(2, 4);

/** How much of a correction applies once a joint has bent on from `was`. None at first, so the FK pose is kept. */
export const comeRound = (bend: number, was: number): number => ramp(bend, was, 4 * was + 1e-6);

export class Knee {
  /** The axis about which the lower bone turns as it bends. Set it before each `read`. */
  readonly axis = vec3d.create();

  readonly #solver: ChainSolver;
  /** The index of the knee among the solver's joints. */
  readonly #at: number;
  readonly #fk: readonly Vec3[];
  readonly #hinge = vec3d.create();
  /** For the bones above and below the knee: the turn from the FK pose to the pose that the solver was given. */
  readonly #given: readonly Quat[] = vectors(2, 4);
  #flat = false;
  #span = 0;
  /** In radians: the FK bend, and the turn that takes its plane to the right one. */
  #bend = 0;
  #correction = 0;
  #isUsable = false;

  constructor(solver: ChainSolver, at: number) {
    this.#solver = solver;
    this.#at = at;
    this.#fk = vectors(solver.joints.length);
  }

  get #isAlone(): boolean {
    return this.#fk.length === 3;
  }

  /** Call after the solver's own `read`, with the same arguments. */
  read(hinge: Vec3, flat: boolean): void {
    const solver = this.#solver;
    const { joints, shape } = solver;
    for (let i = 0; i < joints.length; i++) vec3d.copy(joints[i], this.#fk[i]);
    vec3d.copy(hinge, this.#hinge);
    this.#flat = flat;
    this.#span = shape.span;
    this.#isUsable = shape.reach.count === solver.turns.length && shape.span > 0;
    if (!this.#isUsable) return;
    this.#measure(joints);
    this.#bend = angleBetween(upper, lower);
    if (!this.#isAlone) return;

    // With two bones the bend is fixed by the goal. All that is free is the knee's place around the line to it.
    this.#correction = this.#correctionFor(line, vec3d.negate(shape.normals[0], bent));
    if (this.#correction === 0) return;
    turnAbout(shape.normals[0], line, this.#correction, this.#hinge);
    for (const given of this.#given) quatd.identity(given);
    this.#swivel(joints, this.#correction, this.#given);
    solver.read(this.#hinge, flat);
  }

  /** In a longer chain, folds the knee by the share that the goal has come nearer. Left to the solver, it would stay straight. */
  prepare(goal: Vec3): void {
    if (!this.#isUsable || this.#isAlone) return;
    const solver = this.#solver;
    const { joints } = solver;
    for (let i = 0; i < joints.length; i++) vec3d.copy(this.#fk[i], joints[i]);
    for (const given of this.#given) quatd.identity(given);
    const share = vec3d.distance(goal, joints[0]) / this.#span;
    if (share < 1 - 1e-12) this.#fold(share);
    solver.read(this.#hinge, this.#flat);
    // Bend curves still count from the FK pose's extension.
    solver.shape.span = this.#span;
  }

  /** Makes the solver's turns count from the FK pose again. */
  finish(): void {
    if (!this.#isUsable || (this.#isAlone && this.#correction === 0)) return;
    const { solved, turns } = this.#solver;
    for (let i = 0; i < 2; i++) {
      const own = turns[this.#at - 1 + i];
      quatd.multiply(own, this.#given[i], own);
    }
    if (!this.#isAlone) return;
    this.#measure(solved);
    const notYet = 1 - comeRound(angleBetween(upper, lower), this.#bend);
    this.#swivel(solved, -notYet * this.#correction, turns);
  }

  /** Fills `upper`, `lower` and the unit `line` along both. Returns the distance that they span. */
  #measure(joints: readonly Vec3[]): number {
    vec3d.subtract(joints[this.#at], joints[this.#at - 1], upper);
    vec3d.subtract(joints[this.#at + 1], joints[this.#at], lower);
    return toUnit(vec3d.add(upper, lower, line));
  }

  /** The turn about `pivot` that brings the FK pose's axis of bend to the knee's own, as far as it is in doubt. */
  #correctionFor(pivot: Vec3, fkAxis: Vec3): number {
    const astray = angleAbout(pivot, fkAxis, this.axis);
    return (
      astray * ramp(Math.abs(astray), NATURAL, ASTRAY) * (1 - ramp(this.#bend, DOUBTFUL_BEND, SURE_BEND))
    );
  }

  /** Moves the knee around `line`, and adds each bone's swing to `turns`. Neither bone twists. */
  #swivel(joints: readonly Vec3[], angle: number, turns: readonly Quat[]): void {
    turnAbout(upper, line, angle, moved);
    vec3d.add(joints[0], moved, joints[1]);
    quatd.multiply(shortestArc(upper, moved, swing), turns[0], turns[0]);
    quatd.multiply(shortestArc(lower, turnAbout(lower, line, angle, moved), swing), turns[1], turns[1]);
  }

  /** Shortens the two bones' span to `share` of itself, along the same line. The later bones keep their directions. */
  #fold(share: number): void {
    const { joints } = this.#solver;
    const at = this.#at;
    const distance = share * this.#measure(joints);
    const a = toUnit(upper);
    const b = toUnit(lower);
    const needed = Math.acos(clamp((distance * distance - a * a - b * b) / (2 * a * b), -1, 1));
    const bend = Math.max(this.#bend, Math.min(needed, DEEPEST));

    // A blend of two bends, so a knee that is locked backward passes through straight and does not swing round.
    if (!across(vec3d.cross(upper, lower, bent), upper, bent) || this.#bend < 1e-6)
      across(this.axis, upper, bent);
    turnAbout(bent, upper, this.#correctionFor(upper, bent), wantedAxis);
    const blended = bend * toUnit(vec3d.lerp(bent, wantedAxis, comeRound(bend, this.#bend), bent));
    quatd.multiply(quatd.fromAxisAngle(bent, blended, turn), shortestArc(lower, upper, swing), turn);
    vec3d.scale(upper, a, upper);
    vec3d.scale(vec3d.transformQuat(lower, turn, lower), b, lower);

    shortestArc(vec3d.add(upper, lower, moved), line, this.#given[0]);
    quatd.multiply(this.#given[0], turn, this.#given[1]);
    vec3d.add(joints[at - 1], vec3d.transformQuat(upper, this.#given[0], upper), joints[at]);
    vec3d.add(joints[at], vec3d.transformQuat(lower, this.#given[0], lower), moved);
    vec3d.subtract(moved, joints[at + 1], moved);
    for (let i = at + 1; i < joints.length; i++) vec3d.add(joints[i], moved, joints[i]);
  }
}
