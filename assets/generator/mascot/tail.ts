import { vec3n } from 'wgpu-matrix';
import { clamp, smoothstep, type Vec } from '../meshing/fields.ts';

/** Bézier control points: back from the rump, up behind the shoulders, and away again at the tip. */
const CONTROLS = [
  [0, 0.54, -0.08],
  [0, 0.34, -0.32],
  [0, 0.36, -0.96],
  [0, 0.88, -0.86],
  [0, 0.88, -0.32],
  [0, 1.22, -0.55],
  [0, 1.28, -0.77],
];
const STEPS = 96;

function bezier(points: Vec[], t: number): Vec {
  if (points.length === 1) return points[0];
  const reduced = points.slice(1).map((point, i) => vec3n.lerp(points[i], point, t));
  return bezier(reduced, t);
}

function evenlySpaced(): { length: number; points: Vec[] } {
  const dense = Array.from({ length: 1001 }, (_, i) => bezier(CONTROLS, i / 1000));
  const run = [0];
  for (let i = 1; i < dense.length; i++) run.push(run[i - 1] + vec3n.distance(dense[i - 1], dense[i]));
  const length = run[run.length - 1];
  const points = Array.from({ length: STEPS + 1 }, (_, step) => {
    const wanted = length * (step / STEPS);
    const i = run.findIndex((distance, index) => index > 0 && distance >= wanted);
    return vec3n.lerp(dense[i - 1], dense[i], (wanted - run[i - 1]) / (run[i] - run[i - 1]));
  });
  return { length, points };
}

const { length, points } = evenlySpaced();
const tangents = points.map((_, i) =>
  vec3n.normalize(vec3n.sub(points[Math.min(STEPS, i + 1)], points[Math.max(0, i - 1)])),
);

export const TAIL_LENGTH: number = length;

/** The point of the tail's centre line that is the fraction `t` of its length from the root. */
export function tailPoint(t: number): Vec {
  const i = Math.min(STEPS - 1, Math.floor(t * STEPS));
  return vec3n.lerp(points[i], points[i + 1], t * STEPS - i);
}

/** The `t` whose cross-section holds `p`. Continuous near the tail, so rings and weights have no steps. */
export function alongTail(p: Vec): number {
  let i = 0;
  for (let j = 8; j <= STEPS; j += 8) if (vec3n.distSq(p, points[j]) < vec3n.distSq(p, points[i])) i = j;
  const ahead = (j: number): number =>
    (p[1] - points[j][1]) * tangents[j][1] + (p[2] - points[j][2]) * tangents[j][2];
  i = Math.min(i, STEPS - 1);
  while (i > 0 && ahead(i) < 0) i--;
  while (i < STEPS - 1 && ahead(i + 1) > 0) i++;
  const [from, to] = [ahead(i), ahead(i + 1)];
  return from <= 0 ? 0 : to >= 0 ? 1 : clamp((i + from / (from - to)) / STEPS);
}

/** A brush: slim at the root, plump along the middle, and drawn to a soft point. */
export function tailField(p: Vec): number {
  const t = alongTail(p);
  const plump = 0.048 + 0.057 * smoothstep(0.02, 0.55, t);
  const radius = plump * (1 - 0.72 * clamp((t - 0.72) / 0.28) ** 2.4);
  return vec3n.distance(p, tailPoint(t)) - radius;
}
