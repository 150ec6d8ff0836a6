// The undeformed mesh with its seams closed, as the solvers measure it. Everything is indexed by vertex, and only
// seam leaders have an area, a normal and links.
import { derived } from '../../model/derived.ts';
import type { Model } from '../../model/document.ts';
import { bindPositions } from '../../model/mesh/bind-space.ts';
import { trianglesOf } from '../../model/mesh/triangles.ts';
import { buildGraph, type AddLink, type Graph } from './graph.ts';

/** An edge opposite obtuse angles would have a negative strength, which could push weights outside 0 to 1. */
const WEAKEST_EDGE = 1e-3;
/** The cotangent of a sliver's sharp corner is cut off here. */
const GREATEST_COTANGENT = 1e4;

export interface Surface {
  /** In bind space, three numbers for each vertex. */
  readonly positions: Float32Array;
  /** Three seam leaders for each triangle. */
  readonly corners: Uint32Array;
  /** A third of the area of the triangles around each vertex. */
  readonly areas: Float64Array;
  /** Of unit length, or zero where the triangles cancel. They follow the order of the corners. */
  readonly normals: Float32Array;
  /** The edges, with the strengths of the cotangent Laplacian. Those do not depend on the model's scale. */
  readonly edges: Graph;
}

export const surfaceOf = derived((model: Model): Surface => {
  const { corners, atLeader } = trianglesOf(model);
  return buildSurface(bindPositions(model), corners.subarray(0, atLeader.items.length));
});

export function buildSurface(positions: Float32Array, corners: Uint32Array): Surface {
  const count = positions.length / 3;
  const areas = new Float64Array(count);
  const normalSums = new Float64Array(3 * count);
  const cotangents = new Float64Array(corners.length);
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i];
    const [at, next, last] = [3 * vertex, 3 * corners[cornerAfter(i, 1)], 3 * corners[cornerAfter(i, 2)]];
    const ux = positions[next] - positions[at];
    const uy = positions[next + 1] - positions[at + 1];
    const uz = positions[next + 2] - positions[at + 2];
    const vx = positions[last] - positions[at];
    const vy = positions[last + 1] - positions[at + 1];
    const vz = positions[last + 2] - positions[at + 2];
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const twiceArea = Math.sqrt(nx * nx + ny * ny + nz * nz);
    areas[vertex] += twiceArea / 6;
    normalSums[at] += nx;
    normalSums[at + 1] += ny;
    normalSums[at + 2] += nz;
    const dot = ux * vx + uy * vy + uz * vz;
    // A corner with a side of no length has no angle, and counts as half a right angle.
    cotangents[i] =
      dot === 0 && twiceArea === 0 ? 1 : dot / Math.max(twiceArea, Math.abs(dot) / GREATEST_COTANGENT);
  }

  const addEdges = (add: AddLink): void => {
    for (let i = 0; i < corners.length; i++)
      add(corners[cornerAfter(i, 1)], corners[cornerAfter(i, 2)], cotangents[i] / 2);
  };
  const edges = buildGraph(count, addEdges, WEAKEST_EDGE);
  return { positions, corners, areas, normals: unitVectors(normalSums), edges };
}

const cornerAfter = (corner: number, steps: number): number => corner - (corner % 3) + ((corner + steps) % 3);

function unitVectors(vectors: Float64Array): Float32Array {
  const units = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);
    if (length > 0) for (let i = at; i < at + 3; i++) units[i] = vectors[i] / length;
  }
  return units;
}
