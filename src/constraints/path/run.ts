import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { determinant, multiplyAffine, vectorInto } from '../../math/affine.ts';
import { across, angleAbout, toUnit, turnAbout } from '../../math/direction.ts';
import { frameChange, partTurn } from '../../math/rotation.ts';
import { DEGREE, lerp } from '../../math/scalar.ts';
import { vectors, type Mat4, type Vec3 } from '../../math/types.ts';
import { bonesOf, type Bone } from '../../model/skeleton/bones.ts';
import type { Document, Skeleton } from '../../model/document.ts';
import { placeNode } from '../../model/skeleton/place-node.ts';
import { updateNode, type Pose } from '../../model/skeleton/pose.ts';
import { nodeNamed, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { strengthOf } from '../kind.ts';
import { spaceOf } from '../space.ts';
import { createStation, Curve } from './curve.ts';
import { countPassengers } from './line.ts';
import type { PathConstraint } from './settings.ts';

/** A bone is squashed to no less than this share, so that its children still have a space to be placed in. */
const LEAST_STRETCH = 1e-6;

/** A bone on the path. */
interface Rider {
  readonly bone: Bone;
  /** In its own space: its direction, and the side of it that faces the path's up. */
  readonly axis: Vec3;
  readonly side: Vec3;
  /** Before the solve, in world space: its unit direction, its length, and its scale since the bind pose. */
  readonly direction: Vec3;
  length: number;
  scale: number;
  /** The roll, in radians, at which the path would leave the bone's twist unchanged. */
  ownRoll: number;
  readonly wanted: Mat4;
}

const [anchor, aim, up, side, column] = vectors(5);
const here = createStation();
const next = createStation();
const middle = createStation();
const turn = quatd.create();
const carried = mat4d.create();

/** One path constraint at work. */
export class PathRun {
  readonly settings: PathConstraint;
  readonly doc: Document;
  readonly skeleton: Skeleton;
  /** The first of the constraint's bones may be passengers, which keep their place against the first rider. */
  readonly passengers: readonly Rider[];
  readonly riders: readonly Rider[];
  /** As of the last solve: the slot's space, and which path is visible, or -1. */
  readonly space = mat4d.identity();
  visible = -1;

  readonly #curves: readonly Curve[];
  readonly #byNode: ReadonlyMap<number, Rider>;
  readonly #firstNode: number;
  readonly #parent: number;

  constructor(settings: PathConstraint, doc: Document) {
    this.settings = settings;
    this.doc = doc;
    this.skeleton = skeletonOf(doc);
    this.#parent = settings.parent === null ? -1 : nodeNamed(this.skeleton, settings.parent);
    this.#curves = settings.paths.map(({ knots, closed }) => new Curve(knots.length, closed));
    const bindUp = vec3d.clone(settings.up);
    const bones = settings.bones.map(({ bone }) => bonesOf(doc).byName.get(bone)!);
    const first = settings.carryHead ? countPassengers(doc, bones) : 0;
    const all = bones.map((bone, i): Rider => {
      const bindWorld = this.skeleton.bindWorld[bone.node];
      const axis = bone.length > 0 && vec3d.length(bone.localTail) > 0 ? bone.localTail : [1, 0, 0];
      const direction = vec3d.transformMat4Upper3x3(axis, bindWorld);
      toUnit(direction);
      if (i >= first) across(bindUp, direction, bindUp);
      const resting = { length: 0, scale: 1, ownRoll: 0, wanted: mat4d.identity() };
      return { bone, axis, side: vectorInto(bindWorld, bindUp), direction, ...resting };
    });
    this.passengers = all.slice(0, first);
    this.riders = all.slice(first);
    this.#byNode = new Map(all.map((rider) => [rider.bone.node, rider]));
    this.#firstNode = Math.min(...this.#byNode.keys());
  }

  /** The visible path, in world space. */
  get curve(): Curve | undefined {
    return this.#curves[this.visible];
  }

  /** How far along it the first bone is. */
  get start(): number {
    const { position, positionMode } = this.settings;
    return positionMode === 'percent' ? position * (this.curve?.length ?? 0) : position;
  }

  solve(pose: Pose): void {
    this.#placeCurve(pose);
    const { curve, settings } = this;
    if (!curve) return;
    for (const rider of this.riders) this.#read(pose, rider);
    const strength = strengthOf(settings);
    const rotateMix = strength * settings.rotateMix;
    const translateMix = strength * settings.translateMix;
    this.#arrange(pose, curve, rotateMix, translateMix);
    if (rotateMix === 0 && translateMix === 0) return;
    this.#carryPassengers(pose);
    // Every wanted matrix is known by now, so placing one bone drags no other along.
    for (let node = this.#firstNode; node < pose.parents.length; node++) {
      const rider = this.#byNode.get(node);
      if (rider) placeNode(pose, node, rider.wanted, rider.axis);
      else updateNode(pose, node);
    }
  }

  #carryPassengers(pose: Pose): void {
    if (this.passengers.length === 0) return;
    const { bone, wanted } = this.riders[0];
    multiplyAffine(wanted, mat4d.inverse(pose.world[bone.node], carried), carried);
    if (!Number.isFinite(determinant(carried))) mat4d.identity(carried);
    for (const passenger of this.passengers)
      multiplyAffine(carried, pose.world[passenger.bone.node], passenger.wanted);
  }

  #placeCurve(pose: Pose): void {
    const { paths, visible } = this.settings;
    spaceOf(this.skeleton, pose, this.#parent, this.space);
    this.visible = paths.length - 1;
    while (this.visible >= 0 && paths[this.visible].name !== visible) this.visible--;
    const { curve } = this;
    if (!curve) return;
    const { knots } = paths[this.visible];
    const { controls } = curve;
    for (let i = 0; i < knots.length; i++) {
      vec3d.add(knots[i].at, knots[i].in, controls[3 * i]);
      vec3d.copy(knots[i].at, controls[3 * i + 1]);
      vec3d.add(knots[i].at, knots[i].out, controls[3 * i + 2]);
    }
    for (const control of controls) vec3d.transformMat4(control, this.space, control);
    curve.measure(vec3d.transformMat4Upper3x3(this.settings.up, this.space, up));
  }

  #read(pose: Pose, rider: Rider): void {
    const { node, length: bindLength } = rider.bone;
    const length = toUnit(vec3d.transformMat4Upper3x3(rider.axis, pose.world[node], rider.direction));
    rider.length = bindLength > 0 ? length : 0;
    rider.scale = bindLength > 0 ? length / bindLength : 1;
  }

  #gapAfter(rider: Rider, pathLength: number, total: number, samples: number): number {
    const { spacingMode, spacing } = this.settings;
    if (spacingMode === 'percent') return spacing * pathLength;
    if (spacingMode === 'proportional')
      return spacing * pathLength * (total > 0 ? rider.length / total : 1 / samples);
    return spacing * rider.scale + (spacingMode === 'length' ? rider.length : 0);
  }

  /** Works out each rider's wanted world matrix. */
  #arrange(pose: Pose, curve: Curve, rotateMix: number, translateMix: number): void {
    const { riders, settings } = this;
    const { rotateMode, rotateOffset } = settings;
    const gaps = rotateMode === 'tangent' ? riders.length - 1 : riders.length;
    let total = 0;
    for (let i = 0; i < gaps; i++) total += riders[i].length;

    let distance = this.start;
    vec3d.copy(curve.at(distance, here).point, anchor);
    for (let i = 0; i < riders.length; i++) {
      const rider = riders[i];
      const world = pose.world[rider.bone.node];
      const gap = this.#gapAfter(rider, curve.length, total, gaps + 1);
      const chord = toUnit(vec3d.subtract(curve.at(distance + gap, next).point, anchor, aim));
      const isTangent = rotateMode === 'tangent' || gap === 0 || chord <= 1e-12 * vec3d.length(anchor);
      if (isTangent) vec3d.copy(curve.at(distance, here).direction, aim);
      across((isTangent ? here : curve.at(distance + gap / 2, middle)).up, aim, up);
      turnAbout(aim, up, rotateOffset * DEGREE, aim);

      vec3d.transformMat4Upper3x3(rider.side, world, side);
      rider.ownRoll = angleAbout(aim, up, side);
      turnAbout(up, aim, (settings.bones[this.passengers.length + i].roll + settings.twist) * DEGREE, up);
      partTurn(frameChange(rider.direction, side, aim, up, turn), rotateMix, turn);
      const stretches = rotateMode === 'chainScale' && rider.length > 0;
      const stretch = stretches ? Math.max(lerp(1, chord / rider.length, rotateMix), LEAST_STRETCH) : 1;
      for (let k = 0; k < 3; k++) {
        mat4d.getAxis(world, k, column);
        vec3d.addScaled(column, rider.direction, (stretch - 1) * vec3d.dot(column, rider.direction), column);
        mat4d.setAxis(rider.wanted, vec3d.transformQuat(column, turn, column), k, rider.wanted);
        rider.wanted[12 + k] = lerp(world[12 + k], anchor[k], translateMix);
      }

      const follows = rotateMode === 'chain' && rotateOffset === 0 ? rotateMix : 0;
      vec3d.lerp(next.point, vec3d.addScaled(anchor, aim, rider.length, anchor), follows, anchor);
      distance += gap;
    }
  }
}
