// Files that can say when they have changed on disk.
import type { Origin } from '../../workers/origin.ts';

/** Milliseconds between looks at a file handle. A change counts once two looks agree. */
const POLL = 400;

export interface Watched {
  /** Where the model is now. */
  origin(): Promise<Origin>;
  /** The present contents of the files that may be the model. */
  contents(): Promise<Blob[]>;
  /** Returns a function that stops it. */
  watch(onChange: () => void): () => void;
}

/** A model that `sinew FILE` serves. */
export const servedFile = (origin: Origin & { kind: 'url' }): Watched => ({
  origin: () => Promise.resolve(origin),
  contents: async () => [await (await fetch(origin.url)).blob()],
  watch(onChange) {
    const changes = new EventSource('changes');
    changes.addEventListener('message', onChange);
    return () => changes.close();
  },
});

/** `opened` are the files as they were first read. Those without a handle stay as they were. */
export function handledFiles(
  handles: readonly FileSystemFileHandle[],
  opened: ReadonlyMap<string, File>,
): Watched {
  const contents = (): Promise<File[]> => Promise.all(handles.map((handle) => handle.getFile()));
  const stampOf = (files: readonly (File | undefined)[]): string =>
    files.map((file) => `${file?.size} ${file?.lastModified}`).join();
  return {
    contents,
    origin: async () => ({
      kind: 'files',
      files: new Map([...opened, ...(await contents()).map((file) => [file.name, file] as const)]),
    }),
    watch(onChange) {
      let reported = stampOf(handles.map(({ name }) => opened.get(name)));
      let last = reported;
      const look = (stamp: string): void => {
        const settled = stamp === last && stamp !== reported;
        last = stamp;
        if (!settled) return;
        reported = stamp;
        onChange();
      };
      // Some exporters delete a file before they write it again.
      const timer = setInterval(
        () =>
          contents().then(
            (files) => look(stampOf(files)),
            () => undefined,
          ),
        POLL,
      );
      return () => clearInterval(timer);
    },
  };
}
