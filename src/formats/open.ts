import type { Document } from '../model/document.ts';
import { InputError, messageOf } from '../model/input-error.ts';
import { bvhImporter } from './bvh/importer.ts';
import { fbxImporter } from './fbx/importer.ts';
import { isGlb } from './gltf/glb.ts';
import { gltfImporter } from './gltf/importer.ts';
import { firstText, MAX_FILE_BYTES, type Importer, type OpenOptions } from './importer.ts';

const IMPORTERS: readonly Importer[] = [gltfImporter, fbxImporter, bvhImporter];

const BLEND = 'it is a Blender file. In Blender, export it as glTF 2.0.';
const NO_MODEL = 'it is not a glTF, GLB, VRM, FBX or BVH file. Export it as one of those.';

const BLANK =
  'it holds zeros where the model should be, as when a copy, download or sync was cut off. Copy or export it again.';
/** The header of a GLB, and that of its first chunk. */
const GLB_HEADERS = 20;

/** Files that arrive in place of a model, by how they start. */
const LOOKALIKES: readonly [start: RegExp, cause: string][] = [
  [
    /^version https:\/\/git-lfs/,
    'it is a Git LFS pointer, not the model. Run "git lfs pull" to fetch the model.',
  ],
  [/^BLENDER/, BLEND],
  [/^PK/, 'it is a ZIP archive. Unpack it, and open the model inside.'],
  [/^\s*<(!doctype|html)/i, 'it is a web page, not a model. Check the address, or download it again.'],
];

/** Throws an `InputError` that names the file, the cause and what to do. */
export async function openFile(
  name: string,
  bytes: Uint8Array,
  options: OpenOptions = {},
): Promise<Document> {
  checkFileSize(name, bytes.length);
  if (isBlank(bytes)) throw cannotOpen(name, BLANK);
  const importer = IMPORTERS.find((candidate) => candidate.recognizes(bytes));
  if (!importer) {
    const lookalike = LOOKALIKES.find(([start]) => start.test(firstText(bytes)));
    throw cannotOpen(
      name,
      // A compressed .blend starts as any other compressed file does.
      lookalike?.[1] ?? (/\.blend\d*$/i.test(name) ? BLEND : NO_MODEL),
    );
  }
  try {
    return await importer.read(name, bytes, options);
  } catch (error) {
    if (error instanceof InputError) throw cannotOpen(name, error.message);
    throw cannotOpen(name, `its contents are malformed (${messageOf(error)}). Export it again.`);
  }
}

/** Whether its start is all zeros, after any header. A model has text there. */
function isBlank(bytes: Uint8Array): boolean {
  const start = bytes.subarray(isGlb(bytes) ? GLB_HEADERS : 0, 256);
  return start.length > 0 && start.every((byte) => byte === 0);
}

export const isModel = (start: Uint8Array): boolean =>
  IMPORTERS.some((importer) => importer.recognizes(start));

/** For callers that know the size before they read the bytes. */
export function checkFileSize(name: string, size: number): void {
  if (size === 0) throw cannotOpen(name, 'it is empty. Copy or export it again.');
  if (size > MAX_FILE_BYTES)
    throw cannotOpen(name, 'it is larger than the limit of 1 GB. Export a lighter model.');
}

export const cannotOpen = (name: string, cause: string): InputError =>
  new InputError(`Cannot open ${name}: ${cause}`);
