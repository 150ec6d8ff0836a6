// A small clay picture of a character in a test pose. It is drawn on the CPU a slice at a time, so the panes lose no frame.
import { mat4d, vec3d } from 'wgpu-matrix';
import { poseAt } from '../../evaluate/evaluate.ts';
import { testPosesOf, timeOfPose } from '../../evaluate/test-clip.ts';
import { looseAnatomyOf } from '../../humanoid/anatomy.ts';
import { bodyPartsOf } from '../../humanoid/build.ts';
import { Poser } from '../../humanoid/poser.ts';
import type { TestPose } from '../../humanoid/test-poses.ts';
import { emptyBox, growBox, type Box } from '../../math/geometry.ts';
import { lerp } from '../../math/scalar.ts';
import { toTriple, type Vec3 } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { HIDDEN, visibilityOf } from '../../model/mesh/visibility.ts';
import type { Role } from '../../model/roles.ts';
import { plainPane } from '../../weights/pane.ts';
import { Skinner } from '../../weights/skin.ts';

/** Vertices or triangles between two pauses. */
const SLICE = 2048;
const MARGIN = 1.08;
const CLAY = [222, 214, 202];
const LIGHT = vec3d.normalize([-0.35, 0.55, 0.75]);
const AMBIENT = 0.25;

interface Square {
  readonly centre: Vec3;
  readonly width: number;
}

/** Pauses often, and at last gives `size` × `size` pixels of RGBA. Hidden meshes and props are left out. */
export function* drawThumbnail(
  doc: Document,
  index: number,
  size: number,
): Generator<void, Uint8ClampedArray<ArrayBuffer>> {
  const body = looseAnatomyOf(doc)!;
  const pose = poseAt(doc, { source: 'test', time: timeOfPose(index) });
  const testPose = testPosesOf(doc)[index];
  const toward = new Poser(body).direction('left', testPose.from);
  const view = mat4d.lookAt(toward, [0, 0, 0], body.up);

  const skinner = new Skinner(plainPane(doc, doc.rig.state));
  skinner.setPose(pose, false);
  const positions = new Float64Array(3 * doc.model.vertexCount);
  const flags = visibilityOf(doc);
  const parts = new Set(bodyPartsOf(doc.model, body));
  const box = emptyBox();
  const point = vec3d.create();
  for (const { firstVertex, vertexCount } of parts) {
    for (let vertex = firstVertex; vertex < firstVertex + vertexCount; vertex++) {
      if (vertex % SLICE === 0) yield;
      if (flags.vertices[vertex] & HIDDEN) continue;
      vec3d.transformMat4(skinner.skin(vertex), view, point);
      growBox(box, point);
      positions.set(point, 3 * vertex);
    }
  }

  const placeOf = (role: Role): Vec3 =>
    vec3d.transformMat4(toTriple(pose.world[body.nodes[role]!], 12), view);
  const canvas = new ClayCanvas(size, squareFor(testPose, box, placeOf));
  let triangle = 0;
  for (const part of doc.model.parts) {
    for (let i = 0; i < part.indices.length; i += 3, triangle++) {
      if (triangle % SLICE === 0) yield;
      if (flags.triangles[triangle] & HIDDEN || !parts.has(part)) continue;
      for (let k = 0; k < 3; k++) canvas.setCorner(k, positions, part.firstVertex + part.indices[i + k]);
      canvas.fillTriangle();
    }
  }
  return canvas.pixels;
}

/** The middle and the width of the square to show. `whole` is around the body, and `placeOf` is in the same space. */
function squareFor({ closeUp }: TestPose, whole: Box, placeOf: (role: Role) => Vec3): Square {
  const { min, max } = whole;
  if (!closeUp)
    return { centre: vec3d.midpoint(min, max), width: Math.max(max[0] - min[0], max[1] - min[1]) };
  if (closeUp === 'hand') {
    const [elbow, wrist] = [placeOf('leftLowerArm'), placeOf('leftHand')];
    // A short forearm may carry a large hand.
    const width = Math.max(1.8 * vec3d.distance(elbow, wrist), 0.25 * (max[1] - min[1]));
    return { centre: vec3d.lerp(elbow, wrist, 1.1), width };
  }
  const [hips, head] = [placeOf('hips'), placeOf('head')];
  const bottom = lerp(hips[1], head[1], closeUp === 'head' ? 0.6 : 0.1);
  return { centre: [head[0], (bottom + max[1]) / 2, 0], width: max[1] - bottom };
}

/** Flat triangles with a depth buffer, seen down −Z without perspective. */
class ClayCanvas {
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;

  readonly #size: number;
  readonly #depths: Float32Array;
  readonly #centre: Vec3;
  readonly #scale: number;
  /** In pixels, from the bottom left. */
  readonly #corners = [vec3d.create(), vec3d.create(), vec3d.create()];
  readonly #edge = vec3d.create();
  readonly #normal = vec3d.create();

  constructor(size: number, { centre, width }: Square) {
    this.pixels = new Uint8ClampedArray(4 * size * size);
    this.#size = size;
    this.#depths = new Float32Array(size * size).fill(-Infinity);
    this.#centre = centre;
    this.#scale = size / (MARGIN * width);
  }

  setCorner(corner: number, positions: Float64Array, vertex: number): void {
    for (let k = 0; k < 3; k++)
      this.#corners[corner][k] = (positions[3 * vertex + k] - this.#centre[k]) * this.#scale + this.#size / 2;
  }

  fillTriangle(): void {
    const [a, b, c] = this.#corners;
    const size = this.#size;
    const normal = vec3d.subtract(c, a, this.#normal);
    vec3d.cross(vec3d.subtract(b, a, this.#edge), normal, normal);
    const area = normal[2];
    const facing = (Math.sign(area) * vec3d.dot(normal, LIGHT)) / vec3d.length(normal);
    const shade = AMBIENT + (1 - AMBIENT) * Math.max(facing, 0);
    const first = (k: number): number => Math.max(Math.ceil(Math.min(a[k], b[k], c[k])), 0);
    const last = (k: number): number => Math.min(Math.max(a[k], b[k], c[k]), size - 1);
    for (let y = first(1), top = last(1); y <= top; y++) {
      for (let x = first(0), right = last(0); x <= right; x++) {
        const ofA = ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) / area;
        const ofB = ((c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)) / area;
        const ofC = 1 - ofA - ofB;
        const depth = ofA * a[2] + ofB * b[2] + ofC * c[2];
        const pixel = (size - 1 - y) * size + x;
        if (!(ofA >= 0 && ofB >= 0 && ofC >= 0 && depth > this.#depths[pixel])) continue;
        this.#depths[pixel] = depth;
        for (let k = 0; k < 3; k++) this.pixels[4 * pixel + k] = shade * CLAY[k];
        this.pixels[4 * pixel + 3] = 255;
      }
    }
  }
}
