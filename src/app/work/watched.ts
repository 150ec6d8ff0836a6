// Files that can be looked at again, to see whether they have changed on disk.
import type { ImportSource } from '../../merge/textures.ts';
import type { ServedFile } from '../../storage/database.ts';
import { urlOrigin, type Origin, type ServedStatus } from '../../workers/origin.ts';
import type { JobRunner, RunOptions } from '../../workers/runner.ts';
import type { Look, Watched } from './link-state.ts';

/** A server that has not answered after this many milliseconds counts as stopped. */
const ANSWER_WITHIN = 5000;

export const sourceImporter =
  (runner: JobRunner, options?: RunOptions): ImportSource =>
  (name, source) =>
    runner.load({ kind: 'files', files: new Map([[name, new Blob([source as BlobPart])]]) }, options);

/** Undefined if the page's server has stopped, or serves no file. */
export async function servedStatus(): Promise<ServedStatus | undefined> {
  try {
    const response = await fetch('changes', { signal: AbortSignal.timeout(ANSWER_WITHIN) });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

/** A model that `sinew FILE` serves. */
export function servedFile(served: ServedFile, runner: JobRunner): Watched {
  const origin: Origin = { ...urlOrigin(served.address, location.href), isServed: true };
  return {
    served,
    importSource: sourceImporter(runner),
    async look() {
      const status = await servedStatus();
      // The port may have gone to a Sinew that serves another file, even one of the same name.
      if (status?.id !== served.id) return 'offline';
      return status.stamp === undefined ? 'missing' : { stamp: status.stamp };
    },
    read: (options) => runner.loadVersion(origin, options),
  };
}

export const stampOf = (files: readonly (File | undefined)[]): string =>
  files.map((file) => `${file?.size} ${file?.lastModified}`).join();

/** `opened` are the files as they were first read. Those without a handle stay as they were. */
export function handledFiles(
  handles: readonly FileSystemFileHandle[],
  opened: ReadonlyMap<string, File>,
  runner: JobRunner,
): Watched {
  const contents = (): Promise<File[]> => Promise.all(handles.map((handle) => handle.getFile()));
  return {
    importSource: sourceImporter(runner),
    look: () =>
      contents().then(
        (files): Look => ({ stamp: stampOf(files) }),
        // Some exporters delete a file before they write it again. Any other failure is a permission that was taken back.
        (error: unknown) =>
          error instanceof DOMException && error.name === 'NotFoundError' ? 'missing' : 'offline',
      ),
    async read(options) {
      const fresh = (await contents()).map((file) => [file.name, file] as const);
      return runner.loadVersion({ kind: 'files', files: new Map([...opened, ...fresh]) }, options);
    },
  };
}
