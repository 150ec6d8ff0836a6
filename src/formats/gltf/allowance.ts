import { sumOf } from '../../math/sum.ts';
import { InputError } from '../../model/input-error.ts';
import { dracoStreamOf, primitivesOf } from './draco-primitives.ts';
import type { Glb } from './glb.ts';
import { isCount } from './lookup.ts';
import { compressedRange } from './meshopt.ts';

const MEGABYTE = 2 ** 20;
/** Any file may decode to this much, and to `GROWTH` times its own size more, up to `MOST`. */
const LEAST = 128 * MEGABYTE;
const GROWTH = 100;
/** For the bytes that are compressed. A face's morph targets are mostly zeros, which meshopt packs 1,000 to 1. */
const COMPRESSED_GROWTH = 1000;
const MOST = 2048 * MEGABYTE;
/** Every number counts as the float or whole number that it ends up as. */
const NUMBER_BYTES = 4;

/**
 * How much memory a file's data may take once decoded. A few bytes of JSON can declare gigabytes of zeros, or read
 * the same bytes over and over.
 */
export class Allowance {
  readonly #limit: number;
  #spent = 0;

  constructor(glb: Glb) {
    const compressed = compressedBytes(glb);
    const plain = glb.bin.length - compressed;
    this.#limit = Math.min(LEAST + GROWTH * plain + COMPRESSED_GROWTH * compressed, MOST);
  }

  /** Call this before allocating. */
  spendBytes(bytes: number): void {
    if (this.#spent + bytes > this.#limit) {
      throw new InputError(
        `its data would take more than ${Math.floor(this.#limit / MEGABYTE)} MB once decoded, which is the limit for a file of its size. Export a lighter model.`,
      );
    }
    this.#spent += bytes;
  }

  spendNumbers(count: number): void {
    this.spendBytes(NUMBER_BYTES * count);
  }
}

/** No more than the file has, though its views may overlap or overstate. */
function compressedBytes({ json, bin }: Glb): number {
  const ofDraco = new Set(primitivesOf(json).map((primitive) => dracoStreamOf(primitive)?.bufferView));
  const lengths = (json.bufferViews ?? []).map(
    (view, index) => (ofDraco.has(index) ? view : compressedRange(view))?.byteLength ?? 0,
  );
  return Math.min(
    sumOf(lengths.filter(isCount), (length) => length),
    bin.length,
  );
}
