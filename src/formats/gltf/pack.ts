// Gathers a glTF and its side files into one GLB, which is the only form that the rest of the code meets.
import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../model/input-error.ts';
import { memoized } from '../../model/memoized.ts';
import { MAX_FILE_BYTES, type OpenOptions } from '../importer.ts';
import { isGlb, parseGltf, splitGlb, type Gltf } from './glb.ts';
import { damaged, entry } from './lookup.ts';
import { imageType } from './materials.ts';
import { compressedRange, isOnlyFallback, markAsFallback, withoutFallbackMark } from './meshopt.ts';
import { GlbWriter } from './writer.ts';

/** A GLB that needs nothing else comes back as it is. An image that cannot be found keeps its address. */
export async function packGltf(bytes: Uint8Array, { readSide }: OpenOptions): Promise<Uint8Array> {
  const { json, bin } = isGlb(bytes) ? splitGlb(bytes) : { json: parseGltf(bytes), bin: new Uint8Array() };
  const linked = [...(json.buffers ?? []), ...(json.images ?? [])].some(({ uri }) => uri !== undefined);
  if (isGlb(bytes) && !linked) return bytes;

  const read = linkReader(readSide, bytes.length);
  const writer = new GlbWriter({ json, bin: new Uint8Array() });
  const contents: (Uint8Array | undefined)[] = [];
  for (const [i, { uri, byteLength }] of (json.buffers ?? []).entries()) {
    const data = uri === undefined ? (i === 0 && bin.length > 0 ? bin : undefined) : await read(uri);
    if (uri !== undefined && !data && !isOnlyFallback(json, i)) throw missingBuffer(uri);
    if (data && data.length < byteLength) {
      throw damaged(
        `its buffer ${uri?.slice(0, 80) ?? i} is cut short: ${data.length} bytes of ${byteLength}`,
      );
    }
    contents.push(data);
  }
  mergeBuffers(writer, contents);

  const imageViews = new Map<Uint8Array, number>();
  for (const image of writer.json.images ?? []) {
    const data = image.uri === undefined ? undefined : await read(image.uri);
    if (!data?.length) continue;
    image.mimeType = imageType(data) ?? image.mimeType ?? 'image/png';
    image.bufferView = memoized(imageViews, data, () => writer.addView(data));
    delete image.uri;
  }
  return writer.finish();
}

/** Reads what an address holds, once however often it is named. With the model's own bytes, all must fit in one file. */
function linkReader(
  readSide: OpenOptions['readSide'],
  ownBytes: number,
): (uri: string) => Promise<Uint8Array | undefined> {
  const files = new Map<string, Uint8Array | undefined>();
  let total = ownBytes;
  return async (uri) => {
    if (uri.startsWith('data:')) return decodeBase64(uri.slice(uri.indexOf(',') + 1));
    const path = sidePath(uri);
    if (path === undefined) return undefined;
    if (files.has(path)) return files.get(path);
    const data = await readSide?.(path);
    total += data?.length ?? 0;
    if (total > MAX_FILE_BYTES)
      throw new InputError(
        'with its side files it is larger than the limit of 1 GB. Export a lighter model.',
      );
    files.set(path, data);
    return data;
  };
}

/** Buffers with contents become buffer 0. Those without, which meshopt decodes into, follow it. */
function mergeBuffers(writer: GlbWriter, contents: readonly (Uint8Array | undefined)[]): void {
  const json: Gltf = writer.json;
  const buffers: GLTF.IBuffer[] = [{ byteLength: 0 }];
  const offsets = new Map<Uint8Array, number>();
  const places = (json.buffers ?? []).map(({ uri: _, ...buffer }, i) => {
    const data = contents[i];
    if (!data) return { buffer: buffers.push(markAsFallback(json, buffer)) - 1, offset: 0 };
    buffers[0] = { ...withoutFallbackMark(buffer), ...buffers[0] };
    return { buffer: 0, offset: memoized(offsets, data, () => writer.addBytes(data)) };
  });
  for (const view of json.bufferViews ?? []) {
    for (const range of [view, compressedRange(view)]) {
      if (!range) continue;
      const { buffer, offset } = entry(places, range.buffer, 'buffer');
      range.buffer = buffer;
      range.byteOffset = (range.byteOffset ?? 0) + offset;
    }
  }
  if (places.length > 0) json.buffers = buffers;
}

/** A decoded relative path with forward slashes. Undefined for an address that could lead anywhere else. */
export function sidePath(uri: string): string | undefined {
  let path = uri;
  try {
    path = decodeURIComponent(uri);
  } catch {
    // A bare percent sign is part of the name.
  }
  path = path.replaceAll('\\', '/');
  return /^([a-z][a-z0-9+.-]*:|\/)/i.test(path) ? undefined : path;
}

function missingBuffer(uri: string): InputError {
  const path = sidePath(uri);
  return new InputError(
    path === undefined
      ? `it needs "${uri}", which is not beside it, and Sinew fetches nothing from elsewhere. Export it as one .glb.`
      : `it needs the side file "${path}". Keep that beside it, and in the page drop both together or their folder.`,
  );
}

export function decodeBase64(encoded: string): Uint8Array {
  let text: string;
  try {
    text = atob(encoded);
  } catch {
    throw damaged('its embedded data is not valid base64');
  }
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
