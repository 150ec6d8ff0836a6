import { borrowClips, withoutClips } from '../merge/borrow-clips.ts';
import type { Outcome } from '../merge/clips/outcome.ts';
import type { Corrections } from '../merge/clips/mapping.ts';
import type { Document } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { OnProgress } from '../model/progress.ts';

export interface ClipFile {
  readonly file: Document;
  readonly corrections?: Corrections;
  /** The clips that an earlier try added. They give way to the new ones. */
  readonly replacing?: readonly string[];
}

export interface AddedClips {
  readonly doc: Document;
  /** For each file, what came of it, or why it added nothing. One that fails does not stop the others. */
  readonly results: readonly (Outcome | string)[];
}

export function run(
  start: Document,
  { files }: { readonly files: readonly ClipFile[] },
  report: OnProgress,
): AddedClips {
  let doc = start;
  const results = files.map(({ file, corrections, replacing = [] }, i) => {
    const onProgress = (fraction: number): void => report((i + fraction) / files.length);
    try {
      const { doc: next, ...outcome } = borrowClips(withoutClips(doc, replacing), file, {
        corrections,
        onProgress,
      });
      doc = next;
      return outcome;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  });
  return { doc, results };
}
