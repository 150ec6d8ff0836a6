/** A list of whole numbers for each of many owners, in two flat arrays. */
export class Lists {
  readonly #starts: Uint32Array;
  readonly #items: Uint32Array;

  /** `fill` is called twice, to count and then to store, and must add the same pairs both times. */
  constructor(owners: number, fill: (add: (owner: number, item: number) => void) => void) {
    const starts = new Uint32Array(owners + 1);
    fill((owner) => starts[owner + 1]++);
    for (let owner = 0; owner < owners; owner++) starts[owner + 1] += starts[owner];
    const [items, next] = [new Uint32Array(starts[owners]), starts.slice()];
    fill((owner, item) => (items[next[owner]++] = item));
    [this.#starts, this.#items] = [starts, items];
  }

  of(owner: number): Uint32Array {
    return this.#items.subarray(this.#starts[owner], this.#starts[owner + 1]);
  }

  has(owner: number, item: number): boolean {
    for (let i = this.#starts[owner]; i < this.#starts[owner + 1]; i++)
      if (this.#items[i] === item) return true;
    return false;
  }
}
