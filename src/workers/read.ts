// Reads a model's bytes and its side files, from a drop or from an address.
import type { OpenOptions } from '../formats/importer.ts';
import { cannotOpen, checkFileSize, isModel } from '../formats/open.ts';
import { lastName, matchSideFile } from '../formats/side-files.ts';
import { InputError } from '../model/input-error.ts';
import { MODEL_EXTENSION } from './origin.ts';

export interface ModelBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly readSide: OpenOptions['readSide'];
}

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

/** Opens the model among the files: the one with a model's extension, or else the first that starts as one. */
export async function readDropped(files: ReadonlyMap<string, Blob>): Promise<ModelBytes> {
  const paths = [...files.keys()].sort((a, b) => a.split('/').length - b.split('/').length);
  if (paths.length === 0) throw new InputError('There is no file in what was dropped.');
  const sniff = async (): Promise<string> => {
    for (const one of paths.filter((name) => !/\.rig\.json$/i.test(name)))
      if (isModel(await bytesOf(files.get(one)!.slice(0, 256)))) return one;
    return paths[0];
  };
  const path = paths.find((one) => MODEL_EXTENSION.test(one)) ?? (await sniff());
  checkFileSize(lastName(path), files.get(path)!.size);

  const readSide = async (side: string): Promise<Uint8Array | undefined> => {
    const found = matchSideFile(paths, path.slice(0, path.lastIndexOf('/') + 1), side);
    return found === undefined ? undefined : bytesOf(files.get(found)!);
  };
  return { name: lastName(path), bytes: await bytesOf(files.get(path)!), readSide };
}

export async function readUrl(
  url: string,
  name: string,
  onProgress: (fraction: number) => void,
): Promise<ModelBytes> {
  const response = await fetch(url).catch(() => {
    throw cannotOpen(name, 'its address could not be reached, or does not let other pages read it.');
  });
  if (!response.ok)
    throw cannotOpen(name, `its address answered with status ${response.status}. Check the link.`);
  const expected = Number(response.headers.get('content-length'));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const reader = response.body?.getReader();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader!.read()) {
    size += chunk.value.length;
    checkFileSize(name, Math.max(size, expected));
    chunks.push(chunk.value);
    if (expected > 0) onProgress(Math.min(size / expected, 1));
  }

  // A redirect could lead to another host.
  const readSide = async (side: string): Promise<Uint8Array | undefined> => {
    const address = new URL(side.split('/').map(encodeURIComponent).join('/'), response.url);
    const found = await fetch(address, { redirect: 'error' }).catch(() => undefined);
    return found?.ok ? bytesOf(await found.blob()) : undefined;
  };
  return { name, bytes: await bytesOf(new Blob(chunks)), readSide };
}
