// A morph target keeps only the vertices that it moves, however the file stores it.
import { lastAtMost } from '../../math/scalar.ts';
import type { Morph } from '../../model/scene.ts';
import type { Accessors, Listed } from './accessors.ts';

/** `target` holds accessors by attribute name. `label` names the mesh in an error. */
export function readMorph(
  accessors: Accessors,
  target: Record<string, number>,
  vertexCount: number,
  label: string,
): Morph {
  const read = (name: string): Listed | null =>
    target[name] === undefined
      ? null
      : accessors.listed(target[name], `${name} of ${label}`, 3 * vertexCount);
  const positions = read('POSITION');
  const normals = read('NORMAL');
  const vertices = movedBy([positions, normals], vertexCount);
  return {
    vertices,
    positions: positions ? offsetsOf(vertices, positions) : new Float32Array(3 * vertices.length),
    normals: normals && offsetsOf(vertices, normals),
  };
}

/** Ascending, and each once. */
function movedBy(attributes: readonly (Listed | null)[], vertexCount: number): Uint32Array {
  const moved: number[] = [];
  for (const { indices, values } of attributes.filter((attribute) => attribute !== null)) {
    for (let i = 0; i < indices.length; i++) {
      const moves = values[3 * i] !== 0 || values[3 * i + 1] !== 0 || values[3 * i + 2] !== 0;
      if (moves && indices[i] >= 0 && indices[i] < vertexCount) moved.push(indices[i]);
    }
  }
  const sorted = new Uint32Array(moved).sort();
  return sorted.filter((vertex, i) => vertex !== sorted[i - 1]);
}

/** Three numbers for each of `vertices`. */
function offsetsOf(vertices: Uint32Array, { indices, values }: Listed): Float32Array {
  const offsets = new Float32Array(3 * vertices.length);
  for (let i = 0, at = -1; i < indices.length; i++) {
    at = vertices[at + 1] === indices[i] ? at + 1 : lastAtMost(vertices, indices[i]);
    if (vertices[at] !== indices[i]) continue;
    for (let k = 0; k < 3; k++) offsets[3 * at + k] = values[3 * i + k];
  }
  return offsets;
}
