import { assemble } from '../../model/import/assemble.ts';
import { firstText, type Importer } from '../importer.ts';
import { openProject } from '../project.ts';
import { isGlb } from './glb.ts';
import { packGltf } from './pack.ts';
import { readGltf } from './read.ts';

/** glTF, GLB, VRM, and the projects that are saved as GLB. */
export const gltfImporter: Importer = {
  recognizes: (bytes) => isGlb(bytes) || /^\s*\{/.test(firstText(bytes)),

  async read(name, bytes, options) {
    return openProject(await packGltf(bytes, options), async (source) => {
      const scene = await readGltf(name, source, options);
      options.onProgress?.('Building weight maps', 0.75);
      return assemble(scene);
    });
  },
};
