// The bytes of buffer views. One that meshopt has compressed is decoded when it is first needed.
import { messageOf } from '../../model/input-error.ts';
import { memoized } from '../../model/memoized.ts';
import type { Allowance } from './allowance.ts';
import type { Glb } from './glb.ts';
import { damaged, entry, isCount } from './lookup.ts';
import { compressedRange, type ByteRange } from './meshopt.ts';

/** Gives the bytes of a buffer view, by its index. */
export type Views = (index: number) => Uint8Array;

interface Meshopt extends ByteRange {
  readonly count: number;
  readonly byteStride: number;
  readonly mode: string;
  readonly filter?: string;
}

export const undecodable = (error: unknown): Error =>
  damaged(`its geometry could not be decoded (${messageOf(error)})`);

export async function openViews({ json, bin }: Glb, allowance: Allowance): Promise<Views> {
  const stored = (json.bufferViews ?? []).map((view, i) => {
    const { buffer, byteOffset = 0, byteLength } = compressedRange(view) ?? view;
    if (buffer !== 0 || ![byteOffset, byteLength].every(isCount) || byteOffset + byteLength > bin.length)
      throw damaged(`buffer view ${i} lies outside the file's data`);
    return bin.subarray(byteOffset, byteOffset + byteLength);
  });
  if (!json.bufferViews?.some(compressedRange)) return (index) => entry(stored, index, 'buffer view');

  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const decode = (index: number): Uint8Array => {
    const meshopt = compressedRange(entry(json.bufferViews, index, 'buffer view')) as Meshopt | undefined;
    if (!meshopt) return stored[index];
    const { count, byteStride, mode, filter } = meshopt;
    if (![count, byteStride].every(isCount)) throw damaged(`buffer view ${index} has no valid size`);
    allowance.spendBytes(count * byteStride);
    const bytes = new Uint8Array(count * byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, stored[index], mode, filter);
    } catch (error) {
      throw undecodable(error);
    }
    return bytes;
  };
  const decoded = new Map<number, Uint8Array>();
  return (index) => memoized(decoded, index, () => decode(index));
}
