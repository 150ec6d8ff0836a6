import { stemOf } from '../../model/names.ts';
import { gltfImporter } from '../gltf/importer.ts';
import { firstText, type Importer } from '../importer.ts';

/** Motion capture. A BVH file has no name for its clip, which takes that of the file. */
export const bvhImporter: Importer = {
  recognizes: (bytes) => /^\s*HIERARCHY\s/i.test(firstText(bytes)),

  async read(name, bytes, options) {
    const { convertBvh } = await import('./convert.ts');
    const { source, notices } = convertBvh(stemOf(name), bytes);
    const doc = await gltfImporter.read(name, source, { onProgress: options.onProgress });
    return { ...doc, model: { ...doc.model, notices: [...notices, ...doc.model.notices] } };
  },
};
