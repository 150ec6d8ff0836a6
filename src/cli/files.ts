import { createWriteStream } from 'node:fs';
import { chmod, readdir, readFile, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { cannotOpen, checkFileSize, openFile } from '../formats/open.ts';
import { matchSideFile } from '../formats/side-files.ts';
import type { Document } from '../model/document.ts';
import { InputError, messageOf } from '../model/input-error.ts';

/** The search for a side file starts in the nearest folders, and gives up after this many names. */
const MAX_SEARCHED = 5000;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ELOOP: 'its links go in a circle',
  ENOSPC: 'the disk is full',
};

const causeOf = (error: unknown): string =>
  CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);

/** Throws unless `path` is a file of a size that can be opened. */
export async function checkInput(path: string): Promise<void> {
  const info = await stat(path).catch((error: unknown) => {
    throw cannotOpen(path, `${causeOf(error)}.`);
  });
  if (!info.isFile()) throw cannotOpen(path, 'it is not a file.');
  checkFileSize(path, info.size);
}

export async function readInput(path: string): Promise<Uint8Array> {
  await checkInput(path);
  return readFile(path).catch((error: unknown) => {
    throw cannotOpen(path, `${causeOf(error)}.`);
  });
}

/** The real path of a file under `folder`. Undefined if there is none, or if `path` or a link leads outside. */
async function fileWithin(folder: string, path: string): Promise<string | undefined> {
  try {
    const [root, file] = await Promise.all([realpath(folder), realpath(resolve(folder, path))]);
    const way = relative(root, file);
    return way.split(sep)[0] !== '..' && !isAbsolute(way) && (await stat(file)).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

/** Like `fileWithin`, but also tries other letter cases and nearby subfolders. */
export async function findSideFile(folder: string, side: string): Promise<string | undefined> {
  const exact = await fileWithin(folder, side);
  if (exact !== undefined) return exact;
  const paths: string[] = [];
  const folders = [''];
  for (const below of folders) {
    if (paths.length + folders.length > MAX_SEARCHED) break;
    for (const entry of await readdir(join(folder, below), { withFileTypes: true }).catch(() => [])) {
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) folders.push(`${below}${entry.name}/`);
      else paths.push(below + entry.name);
    }
  }
  const found = matchSideFile(paths, '', side);
  return found === undefined ? undefined : fileWithin(folder, found);
}

export async function openPath(path: string): Promise<Document> {
  const readSide = async (side: string): Promise<Uint8Array | undefined> => {
    const file = await findSideFile(dirname(path), side);
    return file === undefined ? undefined : readInput(file);
  };
  return openFile(basename(path), await readInput(path), { readSide });
}

/** Where `path` leads through any links, also if nothing is there yet. */
async function destinationOf(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const target = await readlink(path).catch(() => undefined);
    return target === undefined ? path : destinationOf(resolve(await realpath(dirname(path)), target));
  }
}

/** Writes beside the file and then renames, so a failure leaves whatever was there. Links and permissions stay. */
export async function writeWhole(path: string, pieces: Iterable<string | Uint8Array>): Promise<void> {
  let temporary: string | undefined;
  try {
    const file = await destinationOf(path);
    const old = await stat(file).catch(() => undefined);
    temporary = join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
    await pipeline(pieces, createWriteStream(temporary));
    if (old) await chmod(temporary, old.mode);
    await rename(temporary, file);
  } catch (error) {
    if (temporary) await rm(temporary, { force: true }).catch(() => undefined);
    throw new InputError(`Cannot write ${path}: ${causeOf(error)}.`);
  }
}
