import { vec3n } from 'wgpu-matrix';

/** A point, a direction or a linear colour. */
export type Vec = number[];

/** Roughly the distance to a surface in metres, negative inside. */
export type Field = (p: Vec) => number;

/** Three orthonormal axes. */
export type Axes = [Vec, Vec, Vec];

export function clamp(value: number, low = 0, high = 1): number {
  return Math.min(high, Math.max(low, value));
}

/** Exactly 0 at and before `from`, exactly 1 at and past `to`. Either may be the larger. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/** Union with a fillet about `width` wide. Cubic, so that highlights cross the fillet without a kink. */
export function blend(a: number, b: number, width: number): number {
  const overlap = Math.max(width - Math.abs(a - b), 0) / width;
  return Math.min(a, b) - (overlap * overlap * overlap * width) / 6;
}

/** `a` without `b`, with a rounded rim. */
export function carve(a: number, b: number, width: number): number {
  return -blend(-a, b, width);
}

export function union(width: number, ...fields: Field[]): Field {
  return (p) => {
    let distance = Infinity;
    for (const field of fields) distance = blend(distance, field(p), width);
    return distance;
  };
}

export function mirrored(p: Vec): Vec {
  return [0 - p[0], p[1], p[2]];
}

export function ellipsoid([cx, cy, cz]: Vec, [rx, ry, rz]: Vec): Field {
  return (p) => {
    const x = (p[0] - cx) / rx;
    const y = (p[1] - cy) / ry;
    const z = (p[2] - cz) / rz;
    const level = Math.sqrt(x * x + y * y + z * z);
    const slope = Math.sqrt((x * x) / (rx * rx) + (y * y) / (ry * ry) + (z * z) / (rz * rz));
    return slope > 0 ? (level * (level - 1)) / slope : -Math.min(rx, ry, rz);
  };
}

/** The hull of two spheres, neither of which contains the other. */
export function taper(from: Vec, fromRadius: number, to: Vec, toRadius: number): Field {
  const length = vec3n.distance(from, to);
  const [ax, ay, az] = vec3n.normalize(vec3n.sub(to, from));
  const sine = (fromRadius - toRadius) / length;
  const tangent = sine / Math.sqrt(1 - sine * sine);
  return (p) => {
    const x = p[0] - from[0];
    const y = p[1] - from[1];
    const z = p[2] - from[2];
    const along = x * ax + y * ay + z * az;
    const across = Math.sqrt(Math.max(0, x * x + y * y + z * z - along * along));
    const nearest = clamp(along - across * tangent, 0, length);
    return Math.sqrt(across * across + (along - nearest) * (along - nearest)) - fromRadius + nearest * sine;
  };
}

/** Right-handed axes with Y along `up` and Z as near to `front` as that allows. */
export function axesAlong(up: Vec, front: Vec): Axes {
  const y = vec3n.normalize(up);
  const x = vec3n.normalize(vec3n.cross(y, front));
  return [x, y, vec3n.cross(x, y)];
}

/** Moves a field that was modelled at the origin. */
export function placed([ox, oy, oz]: Vec, [u, v, w]: Axes, field: Field): Field {
  return (p) => {
    const x = p[0] - ox;
    const y = p[1] - oy;
    const z = p[2] - oz;
    return field([
      x * u[0] + y * u[1] + z * u[2],
      x * v[0] + y * v[1] + z * v[2],
      x * w[0] + y * w[1] + z * w[2],
    ]);
  };
}

/** Flattens a field toward z = 0. Distances stay true along Z and are too small across it. */
export function flattened(factor: number, field: Field): Field {
  return (p) => field([p[0], p[1], p[2] / factor]) * factor;
}

export function gradient(field: Field, [x, y, z]: Vec, step = 0.001): Vec {
  return [
    (field([x + step, y, z]) - field([x - step, y, z])) / (2 * step),
    (field([x, y + step, z]) - field([x, y - step, z])) / (2 * step),
    (field([x, y, z + step]) - field([x, y, z - step])) / (2 * step),
  ];
}

/** Where a ray toward -Z through (x, y) meets the surface. The ray must hit it. */
export function frontOf(field: Field, x: number, y: number): Vec {
  const p = [x, y, 0.5];
  for (let step = 0; step < 60; step++) p[2] -= 0.7 * field(p);
  return p;
}
