// A weights file that is dropped or chosen.
import type { Editor } from '../../editor/editor.ts';
import { checkFileSize } from '../../formats/open.ts';
import { FORMAT } from '../../formats/weights-file/schema.ts';
import { listed } from '../../model/words.ts';
import type { JobQueue } from '../job-queue.ts';
import type { Messages } from '../messages.ts';
import { reportOutcome } from '../report-outcome.ts';

/** A file that has been renamed still says what it is within this many bytes of its start. */
const HEADER_BYTES = 1024;

/** Their paths. Only the start of each is read, since one may be hundreds of megabytes. */
export async function findWeightsFiles(files: ReadonlyMap<string, Blob>): Promise<string[]> {
  const found: string[] = [];
  for (const [path, file] of files) {
    if (!/(^|\/)(?!\._)[^/]*\.json$/i.test(path)) continue;
    // Without its zeros, UTF-16 reads as the same letters.
    const header = (await file.slice(0, HEADER_BYTES).text()).replaceAll('\0', '');
    if (/\.weights\.json$/i.test(path) || header.includes(`"${FORMAT}"`)) found.push(path);
  }
  return found;
}

/** Applies it to the open character, as one step of history. Of several, none is applied. */
export async function takeWeights(
  { editor, jobs, messages }: { editor: Editor; jobs: JobQueue; messages: Messages },
  paths: readonly string[],
  files: ReadonlyMap<string, Blob>,
): Promise<void> {
  if (paths.length > 1)
    return messages.fail(`One weights file is applied at a time. Choose one of ${listed(paths, 6)}.`);
  const [name] = paths;
  const file = files.get(name)!;
  await jobs.edit({
    label: 'Apply weights file',
    name: 'applyWeights',
    settings() {
      checkFileSize(name, file.size);
      return { name, file };
    },
    onDone: ({ summary, shortfalls }) => reportOutcome({ editor, messages }, summary, shortfalls),
  });
}
