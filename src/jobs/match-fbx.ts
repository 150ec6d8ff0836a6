import { fbxImporter } from '../formats/fbx/importer.ts';
import { readSourceFbx } from '../formats/fbx/source.ts';
import type { Document } from '../model/document.ts';
import { InputError, messageOf } from '../model/input-error.ts';

/** Throws unless the file is the FBX that the document came from. */
export function run(doc: Document, { name, bytes }: { name: string; bytes: Uint8Array }): void {
  try {
    if (!fbxImporter.recognizes(bytes)) throw new InputError('it is not an FBX file.');
    readSourceFbx(doc, bytes);
  } catch (error) {
    throw new InputError(`Cannot use ${name}: ${messageOf(error)}`);
  }
}
