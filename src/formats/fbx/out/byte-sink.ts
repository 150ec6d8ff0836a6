/** Bytes that grow at their end. */
export class ByteSink {
  length = 0;

  #bytes: Uint8Array;
  #view: DataView;

  constructor(expectedLength: number) {
    this.#bytes = new Uint8Array(expectedLength);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Over all that has been written. It is another object after the bytes have grown. */
  get view(): DataView {
    return this.#view;
  }

  /** Adds that many zeros, and returns where they start. */
  reserve(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.#bytes.length) {
      const larger = new Uint8Array(Math.ceil(1.5 * this.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return start;
  }

  add(bytes: Uint8Array): void {
    const start = this.reserve(bytes.length);
    this.#bytes.set(bytes, start);
  }

  addText(text: string): void {
    this.add(new TextEncoder().encode(text));
  }

  finish(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }
}
