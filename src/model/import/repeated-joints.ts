import type { ScenePart, Skin } from '../scene.ts';

/** The vertices that give weight to one joint in several slots, numbered as maps number them. glTF forbids that. */
export function findRepeatedJoints(parts: readonly ScenePart[], skins: readonly Skin[]): Uint32Array {
  const found: number[] = [];
  const mostJoints = skins.reduce((most, { joints }) => Math.max(most, joints.length), 0);
  const lastVertexOn = new Int32Array(mostJoints).fill(-1);
  let firstVertex = 0;
  for (const { positions, influences } of parts) {
    if (influences) {
      const { perVertex, joints, weights } = influences;
      for (let first = 0, vertex = firstVertex; first < joints.length; first += perVertex, vertex++) {
        for (let slot = first; slot < first + perVertex; slot++) {
          if (weights[slot] === 0) continue;
          const joint = joints[slot];
          if (lastVertexOn[joint] === vertex && found.at(-1) !== vertex) found.push(vertex);
          lastVertexOn[joint] = vertex;
        }
      }
    }
    firstVertex += positions.length / 3;
  }
  return Uint32Array.from(found);
}
