// Artists delete the body under its clothes. Cloth there has nothing to copy, and what it matches is some other limb.
import { vec3d } from 'wgpu-matrix';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import type { OnProgress } from '../../model/progress.ts';
import { bindVertices } from '../bind/bind.ts';
import { bindingBonesOf } from '../bind/binding-bones.ts';
import { bodyOf } from '../bind/body.ts';
import { segmentsOf, type Segment } from '../bind/segments.ts';
import type { InfluenceTable } from '../geometry/influence-table.ts';
import type { Surface } from '../geometry/surface.ts';
import { Hit } from '../geometry/triangle-hit.ts';
import { patchesOf, spreadRanges } from './edges.ts';
import type { Matches } from './match.ts';
import { vectorAt } from './source.ts';

/** Cloth may have sunk into the body by this share of the source's size. */
const SUNK = 0.03;
/** Cloth goes around a bone if the mean of the unit vectors to it is shorter than this. Half a ring has 0.64. */
const AROUND = 0.6;
/** Within this share of the source's size of bare cloth, a match that faces its vertex is another limb. */
const DOUBTED = 0.1;
/** Bound weights blend into copied ones over this share of the source's size. */
const BLEND = 0.02;

/** Those of `vertices` that go around a bone, with none of the source between the bone and them. */
export function findBare(doc: Document, { candidates, slots }: Matches, vertices: Uint32Array): Uint32Array {
  const { source, target, facings, gaps, slack } = candidates;
  const { bones, controls } = bindingBonesOf(doc);
  const segments = segmentsOf(doc, bodyOf(doc.model), bones, new Set(controls));
  const [point, onBone, way, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
  const hit = new Hit();
  const isCovered = (slot: number, radius: number): boolean => {
    // A match that lies under the vertex, and nearer than the bone, is plainly the body.
    if (slot >= 0 && facings[slot] > 0 && gaps[slot] > -slack && gaps[slot] < radius) return true;
    if (!source.tree.cast(onBone, way, radius + SUNK * source.size, hit)) return false;
    // Beyond the cloth, a surface that faces this way is another limb.
    return hit.distance <= radius || vec3d.dot(vectorAt(source, source.normals, hit, normal), way) > 0;
  };

  const cloths = new Map(
    bones.map((bone) => [bone, { vertices: [] as number[], area: 0, pull: vec3d.create() }]),
  );
  for (const vertex of vertices) {
    for (let axis = 0; axis < 3; axis++) point[axis] = target.positions[3 * vertex + axis];
    const cloth = cloths.get(nearestBone(segments, point, onBone))!;
    const radius = vec3d.distance(point, onBone);
    vec3d.normalize(vec3d.subtract(point, onBone, way), way);
    if (isCovered(slots[vertex], radius)) continue;
    cloth.vertices.push(vertex);
    cloth.area += target.areas[vertex];
    vec3d.addScaled(cloth.pull, way, target.areas[vertex], cloth.pull);
  }
  const around = [...cloths.values()].filter(({ area, pull }) => vec3d.length(pull) < AROUND * area);
  return Uint32Array.from(around.flatMap((cloth) => cloth.vertices));
}

/** Gives the bone, and leaves its nearest place in `out`. */
function nearestBone(segments: readonly Segment[], point: Vec3, out: Float64Array): number {
  let least = Infinity;
  let nearest = segments[0].bone;
  for (const { bone, head, tail } of segments) {
    let along = 0;
    let squaredLength = 0;
    for (let axis = 0; axis < 3; axis++) {
      along += (point[axis] - head[axis]) * (tail[axis] - head[axis]);
      squaredLength += (tail[axis] - head[axis]) ** 2;
    }
    const share = squaredLength > 0 ? clamp(along / squaredLength, 0, 1) : 0;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++)
      squared += (head[axis] + share * (tail[axis] - head[axis]) - point[axis]) ** 2;
    if (squared >= least) continue;
    least = squared;
    nearest = bone;
    vec3d.lerp(head, tail, share, out);
  }
  return nearest;
}

/** Drops the matches of bare cloth. Where it touches another limb it does not seem bare, so those go too. */
export function unmatchBare({ candidates, slots }: Matches, bare: Uint32Array): void {
  const { source, target, facings } = candidates;
  const ranges = new Float64Array(slots.length);
  for (const vertex of bare) ranges[vertex] = DOUBTED * source.size;
  spreadRanges(target, ranges, (vertex) => slots[vertex] < 0 || facings[slots[vertex]] < 0);
  ranges.forEach((range, vertex) => {
    if (range > 0) slots[vertex] = -1;
  });
}

export interface BareCloth {
  readonly target: Surface;
  /** All that are being solved. */
  readonly vertices: Uint32Array;
  /** Those with no body beneath. They are empty in the table. */
  readonly bare: Uint32Array;
  /** That of the source. */
  readonly size: number;
}

/** Binds the bare vertices, but for a margin beside those that have weights, which is left to be filled smoothly. */
export function bindBare(
  doc: Document,
  { target, vertices, bare, size }: BareCloth,
  table: InfluenceTable,
  onProgress: OnProgress,
): void {
  if (bare.length === 0) return;
  const ranges = Float64Array.from({ length: table.count }, (_, vertex) =>
    table.isEmpty(vertex) ? 0 : BLEND * size,
  );
  spreadRanges(target, ranges, (vertex) => table.isEmpty(vertex));

  // Whole patches are bound, so that the bones at the edge of the bare cloth have their say.
  const isBare = new Set(bare);
  const patches = patchesOf(target, vertices).filter((patch) => patch.some((vertex) => isBare.has(vertex)));
  const leaders = Uint32Array.from(patches.flatMap((patch) => [...patch])).sort();
  const { weights } = bindVertices(doc, leaders, { blends: false }, onProgress);
  for (const vertex of bare)
    if (ranges[vertex] === 0) weights.forEach(vertex, (bone, weight) => table.insert(vertex, bone, weight));
}
