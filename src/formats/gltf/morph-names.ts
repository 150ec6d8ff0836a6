// glTF itself has no names for morph targets. Exporters list them in the extras of the mesh, or of its primitives.
import type { GLTF } from '@gltf-transform/core';
import { derived } from '../../model/derived.ts';

/** One for each of `count` targets, empty where the file gives none. A target's own number is no name. */
export const readMorphNames = derived((mesh: GLTF.IMesh, count: number): readonly string[] => {
  const lists = [mesh, ...mesh.primitives].map(({ extras }) => extras?.targetNames).filter(Array.isArray);
  const names = Array<string>(count).fill('');
  for (const list of lists) {
    list.slice(0, count).forEach((name: unknown, i) => {
      if (typeof name === 'string' && name.trim() !== '' && name !== String(i)) names[i] ||= name;
    });
  }
  return names;
});
