// An array of a binary FBX. It stays as the file has it until it is asked for.
import { unzlibSync } from 'fflate';
import { dataView } from '../gltf/glb.ts';
import { damaged } from '../gltf/lookup.ts';
import type { FBXArrayValue, FBXProperty } from './babylon.ts';

export const ARRAY_TYPES = {
  b: { type: 'boolean[]', size: 1 },
  c: { type: 'boolean[]', size: 1 },
  i: { type: 'int32[]', size: 4 },
  f: { type: 'float32[]', size: 4 },
  d: { type: 'float64[]', size: 8 },
  l: { type: 'int64[]', size: 8 },
} as const;

const ADLER_BASE = 65521;
/** So many bytes can be summed before the sums outgrow 31 bits. */
const ADLER_RUN = 3800;

interface Storage {
  readonly code: keyof typeof ARRAY_TYPES;
  readonly count: number;
  /** A view of the file. */
  readonly bytes: Uint8Array;
  readonly isDeflated: boolean;
  readonly isLittleEndian: boolean;
}

export class PackedArray implements FBXProperty {
  readonly type: FBXProperty['type'];
  readonly storage: Storage;
  #value: FBXArrayValue | undefined;

  constructor(storage: Storage) {
    this.type = ARRAY_TYPES[storage.code].type;
    this.storage = storage;
  }

  get value(): FBXArrayValue {
    return (this.#value ??= this.unpack());
  }

  /** Whether both are stored as the same bytes. */
  equals({ storage: other }: PackedArray): boolean {
    const { code, count, bytes, isDeflated } = this.storage;
    if (code !== other.code || count !== other.count || isDeflated !== other.isDeflated) return false;
    if (bytes.length !== other.bytes.length) return false;
    for (let i = 0; i < bytes.length; i++) if (bytes[i] !== other.bytes[i]) return false;
    return true;
  }

  /** Unlike `value`, this keeps no copy. Integers of 64 bits become doubles. */
  unpack(): FBXArrayValue {
    const { code, count, bytes, isDeflated, isLittleEndian } = this.storage;
    const { size } = ARRAY_TYPES[code];
    const plain = new Uint8Array(count * size);
    if (!isDeflated) plain.set(bytes);
    else if (count > 0) inflate(bytes, plain);
    if (!isLittleEndian)
      for (let at = 0; at < plain.length; at += size) plain.subarray(at, at + size).reverse();

    if (size === 1) return plain;
    if (code === 'f') return new Float32Array(plain.buffer);
    const words = new Int32Array(plain.buffer);
    if (code === 'i') return words;
    const doubles = new Float64Array(plain.buffer);
    if (code === 'l')
      for (let i = 0; i < count; i++) doubles[i] = (words[2 * i] >>> 0) + 2 ** 32 * words[2 * i + 1];
    return doubles;
  }
}

/** fflate does not compare the checksum, and drops what does not fit. */
function inflate(packed: Uint8Array, out: Uint8Array<ArrayBuffer>): void {
  let isWhole: boolean;
  try {
    const { length } = unzlibSync(packed, { out });
    isWhole = length === out.length && adler32(out) === dataView(packed).getUint32(packed.length - 4);
  } catch {
    isWhole = false;
  }
  if (!isWhole) throw damaged('one of its compressed arrays is damaged');
}

function adler32(bytes: Uint8Array): number {
  let sum = 1;
  let sumOfSums = 0;
  for (let at = 0; at < bytes.length;) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      sum += bytes[at];
      sumOfSums += sum;
    }
    sum %= ADLER_BASE;
    sumOfSums %= ADLER_BASE;
  }
  return sumOfSums * 2 ** 16 + sum;
}
