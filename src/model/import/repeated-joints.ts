import type { ScenePart } from '../scene.ts';

/** The vertices that give weight to one joint in several slots, numbered as maps number them. glTF forbids that. */
export function findRepeatedJoints(parts: readonly ScenePart[]): Uint32Array {
  const found: number[] = [];
  const lastVertexOn: number[] = [];
  let firstVertex = 0;
  for (const { positions, influences } of parts) {
    if (influences) {
      const { perVertex, joints, weights } = influences;
      for (let slot = 0; slot < joints.length; slot++) {
        if (weights[slot] === 0) continue;
        const vertex = firstVertex + Math.floor(slot / perVertex);
        if (lastVertexOn[joints[slot]] === vertex && found.at(-1) !== vertex) found.push(vertex);
        lastVertexOn[joints[slot]] = vertex;
      }
    }
    firstVertex += positions.length / 3;
  }
  return Uint32Array.from(found);
}
