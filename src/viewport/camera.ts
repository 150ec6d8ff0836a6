import { mat4d, vec3d } from 'wgpu-matrix';
import type { Floor, Lens } from '../gpu/frame.ts';
import { toUnit } from '../math/direction.ts';
import { boxDiagonal, emptyBox, growBox } from '../math/geometry.ts';
import { clamp } from '../math/scalar.ts';
import { toTriple, type Mat4, type Triple, type Vec3 } from '../math/types.ts';

const FIELD_OF_VIEW = (28 * Math.PI) / 180;
const HALF_HEIGHT = Math.tan(FIELD_OF_VIEW / 2);
const MAX_PITCH = Math.PI / 2;
/** The near plane, as a fraction of the distance to the target. */
const NEAR = 0.01;
/** The share of a pane's width and height that framing fills. Titles and toolbars lie over its top and bottom. */
const FILL = [0.92, 0.76];

/** An orthographic view draws this many of the floor's radii in front of the character, and as many behind it. */
const DEPTH_MARGIN = 32;

/** An `axial` view is orthographic until the camera is turned, and then perspective. */
export const PROJECTIONS = ['perspective', 'orthographic', 'axial'] as const;
export type Projection = (typeof PROJECTIONS)[number];

export interface Orbit {
  target: Triple;
  /** About Y, from +Z toward +X. */
  yaw: number;
  pitch: number;
  /** An orthographic view shows everything at the size that it would have this far from the eye. */
  distance: number;
  /** Perspective, unless it says otherwise. */
  projection?: Projection;
}

/** One camera for all panes. Pixels are a pane's CSS pixels, from its top left. */
export class Camera implements Lens {
  readonly orbit: Orbit = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 1 };
  readonly viewProjection = mat4d.create();
  readonly eye = vec3d.create();
  readonly right = vec3d.create();
  readonly up = vec3d.create();
  /** From the target toward the eye. */
  readonly back = vec3d.create();
  pixelSize = 1;
  width = 1;
  height = 1;
  /** Where the character is, which an orthographic view must not clip. */
  floor: Floor = { centre: [0, 0, 0], radius: 1 };

  readonly #view = mat4d.create();

  get orthographic(): boolean {
    return (this.orbit.projection ?? 'perspective') !== 'perspective';
  }

  /** Brings everything else into line with `orbit`. */
  update(width = this.width, height = this.height): void {
    const { target, yaw, pitch, distance } = this.orbit;
    this.width = width;
    this.height = height;
    this.pixelSize = (2 * HALF_HEIGHT) / height;
    vec3d.set(Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch), this.back);
    vec3d.set(Math.cos(yaw), 0, -Math.sin(yaw), this.right);
    vec3d.cross(this.back, this.right, this.up);
    vec3d.addScaled(target, this.back, distance, this.eye);
    if (this.orthographic) this.#writeOrthographic(this.viewProjection);
    else
      mat4d.perspectiveReverseZ(
        FIELD_OF_VIEW,
        width / height,
        NEAR * distance,
        Infinity,
        this.viewProjection,
      );
    mat4d.multiply(
      this.viewProjection,
      mat4d.lookAt(this.eye, target, this.up, this.#view),
      this.viewProjection,
    );
  }

  /** How far a point is in front of the eye. An orthographic view also shows what is behind it. */
  depthOf(point: Vec3): number {
    return vec3d.dot(this.eye, this.back) - vec3d.dot(point, this.back);
  }

  /** The world size of one pixel at `point`. */
  pixelAt(point: Vec3): number {
    return this.pixelSize * this.#apparent(this.depthOf(point));
  }

  /** Writes x, y and the apparent depth. Where that is not positive, x and y are NaN, which a canvas leaves undrawn. */
  project(point: Vec3, out: Vec3 = vec3d.create()): Vec3 {
    const depth = this.#apparent(this.depthOf(point));
    const scale = depth > 0 ? 1 / (this.pixelSize * depth) : NaN;
    const x = vec3d.dot(point, this.right) - vec3d.dot(this.eye, this.right);
    const y = vec3d.dot(point, this.up) - vec3d.dot(this.eye, this.up);
    return vec3d.set(this.width / 2 + x * scale, this.height / 2 - y * scale, depth, out);
  }

  /** The point under a pixel at a given depth. */
  unproject(x: number, y: number, depth: number): Vec3 {
    const point = vec3d.addScaled(this.eye, this.back, -depth);
    const pixel = this.pixelSize * this.#apparent(depth);
    vec3d.addScaled(point, this.right, (x - this.width / 2) * pixel, point);
    return vec3d.addScaled(point, this.up, (this.height / 2 - y) * pixel, point);
  }

  /** The unit direction from a point back along its line of sight. */
  toEye(point: Vec3): Vec3 {
    const direction = this.orthographic ? vec3d.clone(this.back) : vec3d.subtract(this.eye, point);
    toUnit(direction);
    return direction;
  }

  turn(yaw: number, pitch: number): void {
    if (yaw !== 0 || pitch !== 0) this.#leaveAxis();
    this.orbit.yaw += yaw;
    this.orbit.pitch = clamp(this.orbit.pitch + pitch, -MAX_PITCH, MAX_PITCH);
  }

  /** From along a unit direction, but never from straight above or below, where it is hard to tell what is what. */
  lookFrom(direction: Vec3): void {
    this.#leaveAxis();
    this.orbit.yaw = Math.atan2(direction[0], direction[2]);
    this.orbit.pitch = clamp(Math.asin(clamp(direction[1], -1, 1)), -MAX_PITCH / 2, MAX_PITCH / 2);
  }

  /** What is at the target follows the pointer. */
  pan(dx: number, dy: number): void {
    const { target, distance } = this.orbit;
    vec3d.addScaled(target, this.right, -dx * this.pixelSize * distance, target);
    vec3d.addScaled(target, this.up, dy * this.pixelSize * distance, target);
  }

  /** What is under the pixel, at the target's depth, stays there. */
  zoom(factor: number, x = this.width / 2, y = this.height / 2): void {
    const distance = clamp(this.orbit.distance * factor, 1e-6, 1e7);
    const shrink = 1 - distance / this.orbit.distance;
    this.pan((this.width / 2 - x) * shrink, (this.height / 2 - y) * shrink);
    this.orbit.distance = distance;
  }

  /** Fits `points` into a pane without turning. It comes no nearer than a thing of `leastSize` would need. */
  frame(points: readonly Vec3[], leastSize: number): void {
    this.update();
    const axes = [this.right, this.up, this.back];
    const turned = points.map((point) => toTriple(axes.map((axis) => vec3d.dot(point, axis))));
    const box = emptyBox();
    for (const point of turned) growBox(box, point);
    if (!(boxDiagonal(box) >= 0) || points.length === 0) return;
    const middle = vec3d.midpoint(box.min, box.max);
    const slopes = [(FILL[0] * HALF_HEIGHT * this.width) / this.height, FILL[1] * HALF_HEIGHT];
    let distance = leastSize / 2 / Math.min(...slopes);
    for (const point of turned) {
      const needs = slopes.map((slope, k) => Math.abs(point[k] - middle[k]) / slope);
      const nearer = this.orthographic ? 0 : point[2] - middle[2];
      distance = Math.max(distance, nearer + Math.max(...needs));
    }
    this.orbit.target = toTriple(
      axes.reduce((sum, axis, k) => vec3d.addScaled(sum, axis, middle[k]), vec3d.zero()),
    );
    this.orbit.distance = distance || 1;
  }

  /** The depth that decides how large a thing looks. */
  #apparent(depth: number): number {
    return this.orthographic ? this.orbit.distance : depth;
  }

  #leaveAxis(): void {
    if (this.orbit.projection === 'axial') this.orbit.projection = 'perspective';
  }

  /** Depth is reversed, and w is the apparent depth, both as in a perspective view. */
  #writeOrthographic(out: Mat4): void {
    const { distance } = this.orbit;
    const top = HALF_HEIGHT * distance;
    const side = (top * this.width) / this.height;
    const floorDepth = this.depthOf(this.floor.centre);
    const margin = DEPTH_MARGIN * this.floor.radius;
    const nearest = Math.min(floorDepth, distance) - margin;
    const furthest = Math.max(floorDepth, distance) + margin;
    mat4d.ortho(-side, side, -top, top, furthest, nearest, out);
    mat4d.multiplyScalar(out, distance, out);
  }
}
