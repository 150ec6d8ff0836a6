import { determinant } from '../math/affine.ts';
import type { Model } from '../model/document.ts';
import type { SkinnedMesh } from '../weights/skin.ts';

/** The posed mesh as Wavefront OBJ, in pieces of text: one object for each part, vertices in the model's order. */
export function* objLines(model: Model, { positions, normals }: SkinnedMesh): Generator<string> {
  const triple = (from: Float64Array, vertex: number): string =>
    Array.from(from.subarray(3 * vertex, 3 * vertex + 3), (value) => Number(value.toPrecision(9))).join(' ');
  let normalCount = 0;
  for (const { node, binding, firstVertex, vertexCount, indices, normals: stored } of model.parts) {
    // A line break in a name would start a command of its own.
    yield `o ${model.skeleton.names[node].replace(/[\s\p{Cc}#\\]/gu, '_')}\n`;
    for (let i = 0; i < vertexCount; i++) yield `v ${triple(positions, firstVertex + i)}\n`;
    for (let i = 0; stored && i < vertexCount; i++) yield `vn ${triple(normals, firstVertex + i)}\n`;
    const corner = (index: number): string =>
      `${firstVertex + index + 1}${stored ? `//${normalCount + index + 1}` : ''}`;
    const [second, third] = determinant(model.bindings[binding].rest) < 0 ? [2, 1] : [1, 2];
    for (let i = 0; i < indices.length; i += 3) {
      yield `f ${corner(indices[i])} ${corner(indices[i + second])} ${corner(indices[i + third])}\n`;
    }
    if (stored) normalCount += vertexCount;
  }
}
