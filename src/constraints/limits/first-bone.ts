// Two ways in which a chain gets round the cone of its first bone without a jump.
import { vec3d } from 'wgpu-matrix';
import { angleAbout, angleBetween, turnAbout } from '../../math/direction.ts';
import { clamp, ramp } from '../../math/scalar.ts';
import { vectors, type Vec3 } from '../../math/types.ts';
import type { Joint } from './joint.ts';

/** The detour starts where the chain points this many times as far from the goal as the goal is from the axis. */
const STARTS = 1.5;
/** How far the goal is moved, as a share of its distance, for each radian that the chain points astray. */
const ASIDE = 0.4;
/** Radians from the hinge. Oblique, so that a goal which keeps to the hinge's plane, or crosses it squarely, goes round. */
const SIDE = 0.7;
/** A chain that points astray by less than this, in radians, is aimed. */
const AIMED = 1e-4;
/** More than this counts as this much, which keeps a detour within 20° of the axis. */
const MOST_ASTRAY = 0.5;
/** A limb swivels to one side, unless it is this share of the way round the other. So one that lies in a plane has a side. */
const FAVOUR = 0.3;
/** A bone nearer than this to the line to the goal, in radians, swivels less, since that would only twist it. */
const IN_LINE = 0.1;

const [toTip, toGoal, side] = vectors(3);

/**
 * A goal on the cone's axis, which the chain cannot point at, is as near from every side. As it crossed the axis, the
 * chain would jump to the far side. A goal that is moved aside there takes it round the rim.
 * Returns whether a chain that has come as near as `tip` needs that. If so, `out` is the goal to solve for.
 */
export function detour(root: Joint, tip: Vec3, goal: Vec3, out: Vec3): boolean {
  vec3d.subtract(goal, root.head, toGoal);
  const astray = Math.min(angleBetween(vec3d.subtract(tip, root.head, toTip), toGoal) - AIMED, MOST_ASTRAY);
  const fromFront = angleBetween(root.centre, toGoal);
  const fromAxis = Math.min(fromFront, Math.PI - fromFront);
  if (!(astray > STARTS * fromAxis)) return false;
  const share = ASIDE * astray * (1 - ramp(STARTS * fromAxis, 0, astray));
  vec3d.addScaled(goal, turnAbout(root.hinge, root.centre, SIDE, side), share * vec3d.length(toGoal), out);
  return true;
}

/** The turn about the unit `line` that brings `direction` within the cone, or as near to that as it can. */
export function swivelIntoCone({ centre, outer }: Joint, direction: Vec3, line: Vec3): number {
  const lean = angleBetween(centre, line);
  const bow = angleBetween(direction, line);
  const swing = Math.sin(lean) * Math.sin(bow);
  if (!(swing > 0) || outer >= Math.PI) return 0;
  // Both are measured from the side that faces the cone's axis.
  const most = Math.acos(clamp((Math.cos(outer) - Math.cos(lean) * Math.cos(bow)) / swing, -1, 1));
  const now = angleAbout(line, centre, direction);
  const from = now < FAVOUR * (Math.PI - most) - Math.PI ? now + 2 * Math.PI : now;
  return (clamp(from, -most, most) - from) * ramp(bow, 0, IN_LINE);
}
