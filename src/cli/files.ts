import { createWriteStream } from 'node:fs';
import { chmod, readFile, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { cannotOpen, checkFileSize, openFile } from '../formats/open.ts';
import { openWithSides } from '../formats/side-files.ts';
import type { Document } from '../model/document.ts';
import { InputError, messageOf } from '../model/input-error.ts';
import { sidesIn } from './side-finder.ts';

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

export async function openPath(path: string): Promise<Document> {
  const bytes = await readInput(path);
  return openWithSides(sidesIn(dirname(path), readInput), (readSide) =>
    openFile(basename(path), bytes, { readSide }),
  );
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
