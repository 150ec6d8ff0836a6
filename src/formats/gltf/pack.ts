// Gathers a glTF and its side files into one GLB, which is the only form that the rest of the code meets.
import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../model/input-error.ts';
import type { OpenOptions } from '../importer.ts';
import { isGlb, parseGltf, splitGlb, type Gltf } from './glb.ts';
import { damaged, entry, extensionOf } from './lookup.ts';
import { imageType } from './materials.ts';
import { GlbWriter } from './writer.ts';

export const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

export type ByteRange = Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'>;

/** Where a compressed view's bytes really are. */
export const compressedRange = (view: GLTF.IBufferView): ByteRange | undefined =>
  MESHOPT.map((name) => extensionOf<ByteRange>(view, name)).find(Boolean);

/** A GLB that needs nothing else comes back as it is. An image that cannot be found keeps its address. */
export async function packGltf(bytes: Uint8Array, { readSide }: OpenOptions): Promise<Uint8Array> {
  const { json, bin } = isGlb(bytes) ? splitGlb(bytes) : { json: parseGltf(bytes), bin: new Uint8Array() };
  const linked = [...(json.buffers ?? []), ...(json.images ?? [])].some(({ uri }) => uri !== undefined);
  if (isGlb(bytes) && !linked) return bytes;

  const read = async (uri: string): Promise<Uint8Array | undefined> => {
    if (uri.startsWith('data:')) return decodeBase64(uri.slice(uri.indexOf(',') + 1));
    const path = sidePath(uri);
    return path === undefined ? undefined : readSide?.(path);
  };
  const writer = new GlbWriter({ json, bin: new Uint8Array() });
  const contents: (Uint8Array | undefined)[] = [];
  for (const [i, { uri, byteLength }] of (json.buffers ?? []).entries()) {
    const data = uri === undefined ? (i === 0 && bin.length > 0 ? bin : undefined) : await read(uri);
    if (uri !== undefined && !data) throw missingBuffer(uri);
    if (data && data.length < byteLength) {
      throw damaged(
        `its buffer ${uri?.slice(0, 80) ?? i} is cut short: ${data.length} bytes of ${byteLength}`,
      );
    }
    contents.push(data);
  }
  mergeBuffers(writer, contents);

  for (const image of writer.json.images ?? []) {
    const data = image.uri === undefined ? undefined : await read(image.uri);
    if (!data?.length) continue;
    image.mimeType = imageType(data) ?? image.mimeType ?? 'image/png';
    image.bufferView = writer.addView(data);
    delete image.uri;
  }
  return writer.finish();
}

/** Buffers with contents become buffer 0. Those without, which meshopt decodes into, follow it. */
function mergeBuffers(writer: GlbWriter, contents: readonly (Uint8Array | undefined)[]): void {
  const json: Gltf = writer.json;
  const buffers: GLTF.IBuffer[] = [{ byteLength: 0 }];
  const places = (json.buffers ?? []).map((buffer, i) => {
    const data = contents[i];
    if (!data) return { buffer: buffers.push(buffer) - 1, offset: 0 };
    const { uri: _, ...kept } = buffer;
    buffers[0] = { ...kept, ...buffers[0] };
    return { buffer: 0, offset: writer.addBytes(data) };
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
