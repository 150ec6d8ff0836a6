// Files that the artist picks or drops.

export interface Picked {
  /** By path within the drop. */
  readonly files: ReadonlyMap<string, File>;
  /** For those that can be read again when they change. */
  readonly handles?: readonly FileSystemFileHandle[];
  /** A drop does not say what its files are for, so the artist may be asked. */
  readonly isDropped?: boolean;
}

/** The parts of the File System Access API that only some browsers have. */
declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
  interface Window {
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
    showSaveFilePicker?(options: {
      suggestedName: string;
      types: readonly object[];
      startIn?: FileSystemHandle;
    }): Promise<FileSystemFileHandle>;
  }
  interface FileSystemFileHandle {
    /** Every browser that has the pickers has this. */
    requestPermission(options: { mode: 'readwrite' }): Promise<PermissionState>;
  }
}

/** Whether a picker failed because the artist closed it. */
export const isCancelled = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'AbortError';

export const byName = (files: readonly File[]): Map<string, File> =>
  new Map(files.map((file) => [file.name, file]));

/** For a model that is only read, with any files that go with it. If the artist cancels, `use` is not called. */
export function askForFiles(use: (files: Map<string, File>) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => use(byName([...input.files!])));
  input.click();
}

/** Undefined if the artist cancels. */
export async function pickWithHandles(): Promise<Picked | undefined> {
  try {
    const handles = await window.showOpenFilePicker!({ multiple: true });
    return { handles, files: byName(await Promise.all(handles.map((handle) => handle.getFile()))) };
  } catch (error) {
    if (isCancelled(error)) return undefined;
    throw error;
  }
}

/** With folders walked. Must be called while the drop event is running. */
export async function droppedFiles({ items }: DataTransfer): Promise<Picked> {
  const handles = [...items].map(async (item) => item.getAsFileSystemHandle?.().catch(() => null));
  const files = new Map<string, File>();
  const visit = async (entry: FileSystemEntry): Promise<void> => {
    if (entry.isFile) {
      return void files.set(
        entry.fullPath.slice(1),
        await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)),
      );
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
    for (let entries = await next(); entries.length > 0; entries = await next())
      await Promise.all(entries.map(visit));
  };
  await Promise.all(
    [...items].map(async (item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) await visit(entry);
      else if (file) files.set(file.name, file);
    }),
  );
  return {
    files,
    handles: (await Promise.all(handles)).filter(
      (handle): handle is FileSystemFileHandle => handle?.kind === 'file',
    ),
  };
}
