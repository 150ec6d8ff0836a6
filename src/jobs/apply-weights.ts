import { readWeightsFile } from '../formats/weights-file/read.ts';
import { applyWeightsFile, type AppliedWeights } from '../merge/weights-file/apply.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { OnProgress } from '../model/progress.ts';

/** Throws an `InputError` that names the file and the fault. */
export async function run(
  doc: Document,
  { name, file }: { name: string; file: Blob },
  onProgress: OnProgress,
): Promise<AppliedWeights> {
  try {
    return await applyWeightsFile(
      doc,
      readWeightsFile(name, new Uint8Array(await file.arrayBuffer())),
      onProgress,
    );
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`Cannot use ${name}: ${error.message}`, { cause: error })
      : error;
  }
}
