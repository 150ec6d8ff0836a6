// What a chain shows in the panes.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { determinant, pointInto, vectorInto } from '../../math/affine.ts';
import { angleBetween, anyPerpendicular, carryAlong, toUnit, turnAbout } from '../../math/direction.ts';
import { rotationOf, toDegrees } from '../../math/rotation.ts';
import { DEGREE } from '../../math/scalar.ts';
import { toTriple, type Mat4, type Quat, type Triple, type Vec3 } from '../../math/types.ts';
import { formatLength } from '../../model/words.ts';
import type { Guide, HandleLook, HandleSpec } from '../kind.ts';
import type { ChainRun } from './run.ts';

const CRITICAL_ANGLE = 10 * DEGREE;
/** A miss under this fraction of the chain's length is not worth showing. */
const NO_MISS = 1e-4;

/** The solved chain, in world space. */
export interface Figure {
  readonly root: Vec3;
  readonly tip: Vec3;
  readonly length: number;
  /** 0 when the goal is met. */
  readonly miss: number;
  /** The plane's normal, and an up point that gives the plane, both before roll. */
  readonly normal: Vec3;
  readonly upPoint: Vec3;
  /** The unit directions from the root in which the plane flips. */
  readonly poles: readonly Vec3[];
  readonly critical: boolean;
}

export function figureOf({ posed, goal, mode, toward }: ChainRun): Figure {
  const { x, z, shape, solved } = posed.solver;
  const joints = solved.map((joint) => posed.inWorld(joint));
  const root = joints[0];
  const tip = joints.at(-1)!;
  const length = joints.slice(1).reduce((sum, joint, i) => sum + vec3d.distance(joint, joints[i]), 0);
  const pole = {
    free: () => vec3d.negate(vec3d.transformMat4Upper3x3(shape.heading, posed.toWorld)),
    default: () => posed.axisInWorld(posed.hinge),
    preferredAxis: () => vec3d.clone(toward),
    upVector: () => vec3d.subtract(toward, root),
  }[mode]();
  toUnit(pole);
  const poles = mode === 'free' ? [pole] : [pole, vec3d.negate(pole)];
  const miss = vec3d.distance(tip, goal);
  return {
    root,
    tip,
    length,
    miss: miss > NO_MISS * length ? miss : 0,
    normal: posed.axisInWorld(z),
    upPoint: posed.inWorld(vec3d.addScaled(solved[0], vec3d.cross(z, x), shape.reach.far[0])),
    poles,
    critical: poles.some((axis) => angleBetween(axis, vec3d.subtract(goal, root)) < CRITICAL_ANGLE),
  };
}

/** The `rotation` field that gives the end bone `turn`, for a goal in `space`. */
export function rotationFor(turn: Quat, space: Mat4, clipTurn: Quat | undefined, near?: Vec3): Triple {
  const inSpace = quatd.multiply(quatd.conjugate(rotationOf(space)), turn);
  return toDegrees(clipTurn ? quatd.multiply(inSpace, quatd.conjugate(clipTurn)) : inSpace, near);
}

/** The `axis` field that gives a world axis. */
export function axisFor(axis: Vec3, space: Mat4): Triple {
  const inSpace = vectorInto(space, determinant(space) < 0 ? vec3d.negate(axis) : axis);
  toUnit(inSpace);
  return inSpace;
}

export const goalMark = ({ goal }: ChainRun): HandleLook => ({
  label: 'Goal',
  look: 'goal',
  primary: true,
  position: goal,
});

export function goalHandle(run: ChainRun): HandleSpec {
  const { chain } = run;
  const space = mat4d.clone(run.goalSpace);
  const turn = quatd.clone(run.goalTurn);
  const clipTurn = chain.goalNode === null && chain.follow === 'clip' ? quatd.clone(run.fkTurn) : undefined;
  const rotation = chain.rotation ? toTriple(chain.rotation) : rotationFor(turn, space, clipTurn);
  const goal = chain.goal ? toTriple(chain.goal) : pointInto(space, run.goal);
  const holds = chain.hold && chain.tip === 'head';
  return {
    ...goalMark(run),
    id: 'goal',
    position: vec3d.clone(run.goal),
    axes: turn,
    keyed: holds ? { goal, rotation } : { goal },
    move: (to) => ({ set: { goal: pointInto(space, to) } }),
    turn: holds
      ? (by) => ({ set: { rotation: rotationFor(quatd.multiply(by, turn), space, clipTurn, rotation) } })
      : undefined,
    reset: { set: { goal: pointInto(space, run.fkTip), rotation: rotationFor(run.fkTurn, space, clipTurn) } },
    attach: (goalNode) => ({ set: { goalNode, goal: [0, 0, 0], rotation: toDegrees(turn) } }),
  };
}

export function planeHandles(run: ChainRun): HandleSpec[] {
  const { plane, planePath: path } = run.parts;
  const space = mat4d.clone(run.planeSpace);
  const { root, length, poles } = figureOf(run);
  const shared = { look: 'up', axes: rotationOf(space) } as const;
  if (plane.mode === 'preferredAxis') {
    return [
      {
        ...shared,
        id: 'axis',
        label: 'Preferred axis',
        position: vec3d.addScaled(root, poles[0], length / 2),
        keyed: { [`${path}.axis`]: toTriple(plane.axis) },
        move: (to) => ({ set: { [`${path}.axis`]: axisFor(vec3d.subtract(to, root), space) } }),
      },
    ];
  }
  if (plane.mode !== 'upVector' || plane.upNode !== null) return [];
  const { shape, x, joints } = run.posed.solver;
  const fkBow = vec3d.cross(carryAlong(shape.normals[0], shape.heading, x, vec3d.create()), x);
  const fkUp = run.posed.inWorld(vec3d.addScaled(joints[0], fkBow, shape.reach.far[0]));
  return [
    {
      ...shared,
      id: 'up',
      label: 'Up vector',
      position: vec3d.clone(run.toward),
      keyed: { [`${path}.up`]: toTriple(plane.up) },
      move: (to) => ({ set: { [`${path}.up`]: pointInto(space, to) } }),
      reset: { set: { [`${path}.up`]: pointInto(space, fkUp) } },
      attach: (control) => ({ set: { [`${path}.upNode`]: control } }),
    },
  ];
}

export function chainGuides(run: ChainRun, selected: boolean): Guide[] {
  const { root, tip, length, miss, upPoint, poles, critical } = figureOf(run);
  const guides: Guide[] = [];
  if (selected) {
    const third =
      run.mode === 'upVector'
        ? run.toward
        : vec3d.addScaled(vec3d.midpoint(root, tip), vec3d.subtract(upPoint, root), 0.35);
    guides.push({ points: [root, run.goal, third, root], tone: 'accent', filled: true });
    guides.push({ points: run.posed.solver.solved.map((joint) => run.posed.inWorld(joint)), tone: 'accent' });
  }
  if (selected || critical)
    guides.push(...poles.flatMap((pole) => cone(root, pole, length, critical ? 'warning' : 'faint')));
  if (miss > 0)
    guides.push({
      points: [tip, run.goal],
      tone: 'warning',
      dashed: true,
      label: `${formatLength(miss)} away`,
    });
  if (critical && miss === 0) guides.push({ points: [run.goal], tone: 'warning', label: 'Critical zone' });
  return guides;
}

function cone(apex: Vec3, axis: Vec3, length: number, tone: Guide['tone']): Guide[] {
  const side = anyPerpendicular(axis, vec3d.create());
  const edge = vec3d.scale(turnAbout(axis, side, CRITICAL_ANGLE, vec3d.create()), length);
  const rim = Array.from({ length: 25 }, (_, i) =>
    vec3d.add(apex, turnAbout(edge, axis, (i * Math.PI) / 12, vec3d.create())),
  );
  const sides = [0, 3, 6, 9].map((i): Guide => ({ points: [rim[i], apex, rim[i + 12]], tone, dashed: true }));
  return [{ points: rim, tone }, ...sides];
}
