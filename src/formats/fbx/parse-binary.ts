// The records of a binary FBX. Every length is held to the bytes of the record around it.
import { dataView } from '../gltf/glb.ts';
import { damaged } from '../gltf/lookup.ts';
import { MAX_NESTING, tooDeep } from '../importer.ts';
import type { FBXNode, FBXProperty } from './babylon.ts';
import { cutShort } from './faults.ts';
import type { Budgets } from './limits.ts';
import { ARRAY_TYPES, PackedArray } from './packed-array.ts';
import type { RecordPlaces } from './record-places.ts';

export const BYTE_ORDER_AT = 22;
const VERSION_AT = 23;
/** From this version on, a record's three numbers have 64 bits. */
export const WIDE_VERSION = 7500;
/** Deflate packs no tighter than this. */
const BEST_DEFLATE = 1032;

const decoder = new TextDecoder();

const isArrayCode = (code: string): code is keyof typeof ARRAY_TYPES => code in ARRAY_TYPES;

export class BinaryParser {
  readonly version: number;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #budgets: Budgets;
  readonly #places: RecordPlaces | undefined;
  readonly #isLittleEndian: boolean;
  /** A few names are used a million times, so each is kept once. */
  readonly #names = new Map<string, string>();
  #at = VERSION_AT;

  constructor(bytes: Uint8Array, budgets: Budgets, places?: RecordPlaces) {
    this.#bytes = bytes;
    this.#view = dataView(bytes);
    this.#budgets = budgets;
    this.#places = places;
    this.#isLittleEndian = bytes[BYTE_ORDER_AT] === 0;
    this.version = this.#word();
  }

  readAll(): FBXNode[] {
    return this.#records(Infinity, 0);
  }

  /** A list of records stops at `limit`, or at a record of zeros. */
  #records(limit: number, depth: number): FBXNode[] {
    const records: FBXNode[] = [];
    while (this.#at < limit) {
      const start = this.#at;
      const end = this.#length();
      if (end === 0) break;
      if (end > this.#bytes.length) throw cutShort();
      if (depth >= MAX_NESTING) throw tooDeep();
      const count = this.#length();
      const propertyBytes = this.#length();
      const name = this.#name();
      const propertyEnd = this.#at + propertyBytes;
      const impossible = (): Error => damaged(`its record at byte ${start} has an impossible length`);
      if (end > limit || propertyEnd > end || count > propertyBytes) throw impossible();

      this.#budgets.fields.spend(1 + count);
      const properties: FBXProperty[] = [];
      while (properties.length < count && this.#at < propertyEnd) properties.push(this.#property());
      if (properties.length < count || this.#at !== propertyEnd) throw impossible();
      // A list that has grown by pushing holds room for more, which a copy does not.
      records.push({ name, properties: properties.slice(), children: this.#records(end, depth + 1).slice() });
      this.#places?.set(records.at(-1)!, { start, end });
      this.#at = end;
    }
    return records;
  }

  #name(): string {
    const name = decoder.decode(this.#take(this.#bytes[this.#skip(1)]));
    if (!this.#names.has(name)) this.#names.set(name, name);
    return this.#names.get(name)!;
  }

  #property(): FBXProperty {
    const view = this.#view;
    const little = this.#isLittleEndian;
    const start = this.#skip(1);
    const code = String.fromCharCode(this.#bytes[start]);
    if (isArrayCode(code)) return this.#array(code);
    switch (code) {
      case 'B':
        return { type: 'boolean', value: this.#bytes[this.#skip(1)] !== 0 };
      case 'C': {
        // A flag, or a letter such as the kind of a curve's extrapolation.
        const byte = this.#bytes[this.#skip(1)];
        return byte > 1 ? { type: 'int32', value: byte } : { type: 'boolean', value: byte === 1 };
      }
      case 'Z':
        return { type: 'int32', value: this.#bytes[this.#skip(1)] };
      case 'Y':
        return { type: 'int16', value: view.getInt16(this.#skip(2), little) };
      case 'I':
        return { type: 'int32', value: view.getInt32(this.#skip(4), little) };
      case 'F':
        return { type: 'float32', value: view.getFloat32(this.#skip(4), little) };
      case 'D':
        return { type: 'float64', value: view.getFloat64(this.#skip(8), little) };
      case 'L': {
        const exact = view.getBigInt64(this.#skip(8), little);
        const value = Number(exact);
        return { type: 'int64', value, raw: Number.isSafeInteger(value) ? undefined : String(exact) };
      }
      case 'S':
        return { type: 'string', value: decoder.decode(this.#take(this.#word())) };
      case 'R':
        return { type: 'raw', value: this.#take(this.#word()) };
      default:
        throw damaged(`it has a property of an unknown type at byte ${start}`);
    }
  }

  #array(code: keyof typeof ARRAY_TYPES): PackedArray {
    const count = this.#word();
    const encoding = this.#word();
    const bytes = this.#take(this.#word());
    const isDeflated = encoding === 1;
    const unpacked = count * ARRAY_TYPES[code].size;
    if (unpacked > bytes.length * (isDeflated ? BEST_DEFLATE : 1))
      throw damaged(`an array claims ${count} elements, more than its bytes can hold`);
    if (!isDeflated && (encoding !== 0 || unpacked !== bytes.length))
      throw damaged(`the array that ends at byte ${this.#at} is stored in an unknown way`);
    this.#budgets.unpackedBytes.spend(unpacked);
    return new PackedArray({ code, count, bytes, isDeflated, isLittleEndian: this.#isLittleEndian });
  }

  /** Moves on by `size` bytes, and returns where they start. */
  #skip(size: number): number {
    const start = this.#at;
    this.#at += size;
    if (this.#at > this.#bytes.length) throw cutShort();
    return start;
  }

  #take(size: number): Uint8Array {
    const start = this.#skip(size);
    return this.#bytes.subarray(start, start + size);
  }

  #word(): number {
    return this.#view.getUint32(this.#skip(4), this.#isLittleEndian);
  }

  #length(): number {
    if (this.version < WIDE_VERSION) return this.#word();
    return Number(this.#view.getBigUint64(this.#skip(8), this.#isLittleEndian));
  }
}
