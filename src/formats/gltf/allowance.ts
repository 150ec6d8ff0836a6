import { InputError } from '../../model/input-error.ts';

const MEGABYTE = 2 ** 20;
/** Any file may decode to this much, and to `GROWTH` times its own size more, up to `MOST`. */
const LEAST = 128 * MEGABYTE;
const GROWTH = 100;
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

  constructor(fileBytes: number) {
    this.#limit = Math.min(LEAST + GROWTH * fileBytes, MOST);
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
