/** A binary heap, which gives back the item with the lowest priority first. */
export class MinQueue<Item> {
  readonly #items: Item[] = [];
  readonly #priorities: number[] = [];

  push(item: Item, priority: number): void {
    let at = this.#items.length;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (this.#priorities[parent] <= priority) break;
      this.#put(at, this.#items[parent], this.#priorities[parent]);
      at = parent;
    }
    this.#put(at, item, priority);
  }

  pop(): Item | undefined {
    if (this.#items.length === 0) return undefined;
    const lowest = this.#items[0];
    const item = this.#items.pop()!;
    const priority = this.#priorities.pop()!;
    const { length } = this.#items;
    let at = 0;
    while (2 * at + 1 < length) {
      let child = 2 * at + 1;
      if (child + 1 < length && this.#priorities[child + 1] < this.#priorities[child]) child++;
      if (this.#priorities[child] >= priority) break;
      this.#put(at, this.#items[child], this.#priorities[child]);
      at = child;
    }
    if (length > 0) this.#put(at, item, priority);
    return lowest;
  }

  #put(at: number, item: Item, priority: number): void {
    this.#items[at] = item;
    this.#priorities[at] = priority;
  }
}
