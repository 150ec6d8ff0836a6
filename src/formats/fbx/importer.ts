import { gltfImporter } from '../gltf/importer.ts';
import { firstText, MAX_FILE_BYTES, type Importer } from '../importer.ts';
import { withFbx } from './attachment.ts';

/** A project holds the FBX, the GLB that was made of it and the weights, and must still be small enough to open. */
const MOST_KEPT = MAX_FILE_BYTES / 2;
const TOO_LARGE =
  'This FBX is too large to be kept in a project, so Export will ask for it when you write FBX.';

export const fbxImporter: Importer = {
  recognizes: (bytes) =>
    /^(Kaydara FBX Binary|\s*(;\s*FBX|(;.*[\r\n]\s*)*FBXHeaderExtension:))/.test(firstText(bytes)),

  async read(name, bytes, options) {
    const { convertFbx } = await import('./convert.ts');
    const { source, notices } = await convertFbx(bytes, options);
    const onProgress = (step: string, fraction: number): void =>
      options.onProgress?.(step, (1 + fraction) / 2);
    const doc = await gltfImporter.read(name, source, { onProgress });
    const isKept = bytes.length + source.length <= MOST_KEPT;
    if (!isKept) notices.push(TOO_LARGE);
    const opened = { ...doc, model: { ...doc.model, notices: [...notices, ...doc.model.notices] } };
    return isKept ? withFbx(opened, bytes) : opened;
  },
};
