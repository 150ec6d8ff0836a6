import { vec3n } from 'wgpu-matrix';
import { smoothstep, type Vec } from '../meshing/fields.ts';
import { BONES, JOINTS, TAIL_BONES } from './skeleton.ts';
import { alongTail, tailPoint } from './tail.ts';
import { bellyPatch, NAVEL } from './weights.ts';

/** A place where the states disagree on purpose, with a bone and a vertex that show why. */
export interface Lesson {
  title: string;
  bone: string;
  vertex: number;
}

export interface TaughtMaps {
  /** Dense raw values by map name. A bone's map has the bone's name unless `boneMaps` says otherwise. */
  maps: Map<string, Float32Array>;
  boneMaps: Record<string, string>;
  lessons: Lesson[];
}

/** One vertex's values by map name. */
type Values = Record<string, number>;

const LONE_WEIGHT = 0.1;
const BICEPS_WEIGHT = -0.7;
const BICEPS = vec3n.add(vec3n.lerp(JOINTS.shoulder, JOINTS.elbow, 0.5), [0.012, 0.008, 0.045]);

/**
 * A and B normalize the lone 10% and bounce the belly fully; C leaves it nearly at rest while the body moves.
 * The total and the belly's part of it are feathered separately, so that neither reading has a rim.
 */
function loneWeight(values: Values, p: Vec): void {
  const patch = bellyPatch(p);
  const total = 1 - (1 - LONE_WEIGHT) * patch;
  const takeover = patch ** 2;
  for (const name of Object.keys(values)) values[name] *= (1 - takeover) * total;
  values.belly += takeover * total;
}

/**
 * C pushes the patch against the forearm's motion, so the biceps swells as the elbow bends; A and B clamp
 * it away. The upper arm makes up the total, or the patch would also trail behind the swinging arm.
 */
function negativeWeight(values: Values, p: Vec): void {
  const weight =
    BICEPS_WEIGHT * smoothstep(0.095, 0.005, vec3n.distance(p, BICEPS)) * values['upperArm.L'] ** 2;
  values['forearm.L'] += weight;
  values['upperArm.L'] -= weight;
}

/**
 * A parts the two bones by distance and curls the tip, B averages them, and C adds them and overshoots.
 * The map fades in over three bones, so that the overshoot is a curve rather than a kink.
 */
function sharedMap(values: Values, p: Vec): void {
  const onTail = TAIL_BONES.some((name) => values[name] > 0);
  values.tailTip = onTail ? smoothstep(0.52, 0.95, alongTail(p)) : 0;
  values.tail6 += values.tail7 + values.tail8;
  for (const name of TAIL_BONES) values[name] *= 1 - values.tailTip;
  delete values.tail7;
  delete values.tail8;
}

/** Paints the lessons over clean weights, given per vertex in the order of `BONES`. */
export function teach(positions: Vec[], clean: number[][]): TaughtMaps {
  const rows = positions.map((p, vertex) => {
    const values: Values = Object.fromEntries(BONES.map(({ name }, bone) => [name, clean[vertex][bone]]));
    loneWeight(values, p);
    negativeWeight(values, p);
    sharedMap(values, p);
    return values;
  });
  const nearest = (target: Vec): number => {
    const distances = positions.map((p) => vec3n.distSq(p, target));
    return distances.indexOf(Math.min(...distances));
  };
  return {
    maps: new Map(
      Object.keys(rows[0]).map((name) => [name, Float32Array.from(rows, (values) => values[name])]),
    ),
    boneMaps: { tail7: 'tailTip', tail8: 'tailTip' },
    lessons: [
      { title: 'A lone 10% on the belly', bone: 'belly', vertex: nearest(NAVEL) },
      { title: 'A negative weight on the biceps', bone: 'forearm.L', vertex: nearest(BICEPS) },
      {
        title: 'Two tail bones share one map',
        bone: 'tail8',
        vertex: nearest(vec3n.add(tailPoint(0.96), [0.06, 0, 0])),
      },
    ],
  };
}
