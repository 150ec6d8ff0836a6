import { gltfImporter } from '../gltf/importer.ts';
import { firstText, type Importer } from '../importer.ts';

export const fbxImporter: Importer = {
  recognizes: (bytes) =>
    /^(Kaydara FBX Binary|\s*(;\s*FBX|(;.*[\r\n]\s*)*FBXHeaderExtension:))/.test(firstText(bytes)),

  async read(name, bytes, options) {
    const { convertFbx } = await import('./convert.ts');
    const { source, notices } = await convertFbx(bytes, options);
    const onProgress = (step: string, fraction: number): void =>
      options.onProgress?.(step, (1 + fraction) / 2);
    const doc = await gltfImporter.read(name, source, { onProgress });
    return { ...doc, model: { ...doc.model, notices: [...notices, ...doc.model.notices] } };
  },
};
