// Files into and out of the browser.
import { MAX_FILE_BYTES } from '../formats/importer.ts';

/** How long the browser gets to start reading a download, in milliseconds. */
const DOWNLOAD_GRACE = 60_000;

export function download(name: string, contents: Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE);
}

/** A file name without its extension, or the mark that saving adds. */
export const stemOf = (name: string): string => name.replace(/(\.sinew)?\.\w+$/i, '');

/** By path within the drop, with folders walked. Must be called while the drop event is running. */
export async function droppedFiles({ items }: DataTransfer): Promise<Map<string, File>> {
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
  return files;
}

/** The one `.rig.json` among several files. Alone, any `.json` that is not a glTF counts. */
export async function findRigFile(
  files: ReadonlyMap<string, Blob>,
): Promise<{ name: string; bytes: Uint8Array } | undefined> {
  const found = [...files].filter(([name]) => (files.size === 1 ? /\.json$/i : /\.rig\.json$/i).test(name));
  if (found.length !== 1 || found[0][1].size > MAX_FILE_BYTES) return undefined;
  const [[name, blob]] = found;
  return /"asset"\s*:\s*\{\s*"(version|generator|copyright)"/.test(await blob.text())
    ? undefined
    : { name, bytes: new Uint8Array(await blob.arrayBuffer()) };
}
