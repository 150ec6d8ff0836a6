// Chooses a few of many candidates, with positive weights w that sum to 1, so that wᵀ·G·w is small.
//
// On one subset the best weights are in proportion to G⁻¹·1, and their cost is 1 / score, where the score is the sum
// of G⁻¹·1. The sweep operator of stepwise regression keeps G⁻¹ for the present subset in a table, from which the
// score after adding or exchanging any one candidate can be read without solving anything.

/** A step must raise the score by this share, so that no bone is brought in for next to nothing. */
const LEAST_GAIN = 0.01;
const NONE = -1;

export class SubsetSearch {
  /** The candidates that have weight. */
  readonly chosen: number[] = [];

  /** G with a last row and column of ones, swept on each of `chosen`. */
  readonly #table: Float64Array;
  readonly #isChosen: Uint8Array;
  /** How many candidates there are, which is also the index of that last row and column. */
  #count = 0;

  constructor(mostCandidates: number) {
    this.#table = new Float64Array((mostCandidates + 1) ** 2);
    this.#isChosen = new Uint8Array(mostCandidates);
  }

  /** Higher is better. */
  get score(): number {
    return -this.#at(this.#count, this.#count);
  }

  /** For one of `chosen`. */
  weightOf(candidate: number): number {
    return this.#at(candidate, this.#count) / this.score;
  }

  /** Improves on `start` until no single step helps. `costs` is G, row by row, and must be positive definite. */
  run(costs: Float64Array, count: number, limit: number, start: readonly number[]): void {
    this.#load(costs, count);
    for (const candidate of start) this.#toggle(candidate);
    this.#dropNegatives();
    while (this.#step(limit));
  }

  /** Chooses every candidate, whatever the sign of its weight. */
  takeAll(costs: Float64Array, count: number): void {
    this.#load(costs, count);
    for (let candidate = 0; candidate < count; candidate++) this.#toggle(candidate);
  }

  #at(row: number, column: number): number {
    return this.#table[row * (this.#count + 1) + column];
  }

  #load(costs: Float64Array, count: number): void {
    const table = this.#table;
    const size = count + 1;
    this.#count = count;
    this.chosen.length = 0;
    for (let row = 0; row < count; row++) {
      for (let column = 0; column < count; column++) table[row * size + column] = costs[row * count + column];
      table[row * size + count] = 1;
      table[count * size + row] = 1;
      this.#isChosen[row] = 0;
    }
    table[count * size + count] = 0;
  }

  /** Sweeps the table on one candidate, which takes it into the subset or out of it. */
  #toggle(candidate: number): void {
    const table = this.#table;
    const size = this.#count + 1;
    const pivotRow = candidate * size;
    const pivot = table[pivotRow + candidate];
    for (let row = 0; row < size; row++) {
      if (row === candidate) continue;
      const factor = table[pivotRow + row] / pivot;
      const first = row * size;
      for (let column = 0; column < size; column++)
        table[first + column] -= factor * table[pivotRow + column];
    }
    for (let other = 0; other < size; other++) {
      table[pivotRow + other] /= Math.abs(pivot);
      table[other * size + candidate] = table[pivotRow + other];
    }
    table[pivotRow + candidate] = -1 / pivot;
    if (this.#isChosen[candidate]) this.chosen.splice(this.chosen.indexOf(candidate), 1);
    else this.chosen.push(candidate);
    this.#isChosen[candidate] ^= 1;
  }

  #dropNegatives(): void {
    while (this.chosen.length > 1) {
      let lowest = this.chosen[0];
      for (const candidate of this.chosen)
        if (this.weightOf(candidate) < this.weightOf(lowest)) lowest = candidate;
      if (this.weightOf(lowest) > 0) return;
      this.#toggle(lowest);
    }
  }

  /** Makes the best addition or exchange that keeps all weights positive. Returns whether there was one. */
  #step(limit: number): boolean {
    const last = this.#count;
    let bestGain = LEAST_GAIN * this.score;
    let bestAdded = NONE;
    let bestDropped = NONE;
    for (let added = 0; added < last; added++) {
      const pivot = this.#at(added, added);
      if (this.#isChosen[added] || !(pivot > 0)) continue;
      const gain = this.#at(added, last) ** 2 / pivot;
      if (!(gain > bestGain)) continue;
      if (this.chosen.length < limit && this.#staysPositive(added, NONE)) {
        [bestGain, bestAdded, bestDropped] = [gain, added, NONE];
        continue;
      }
      for (const dropped of this.chosen) {
        const net = gain + this.#after(added, dropped, last) ** 2 / this.#after(added, dropped, dropped);
        if (net > bestGain && this.#staysPositive(added, dropped))
          [bestGain, bestAdded, bestDropped] = [net, added, dropped];
      }
    }
    if (bestAdded === NONE) return false;
    this.#toggle(bestAdded);
    if (bestDropped !== NONE) this.#toggle(bestDropped);
    return true;
  }

  /** An entry of the table as it would be once `added` was in the subset. `column` is not `added`. */
  #after(added: number, row: number, column: number): number {
    const factor = this.#at(added, column) / this.#at(added, added);
    return row === added ? factor : this.#at(row, column) - this.#at(row, added) * factor;
  }

  #staysPositive(added: number, dropped: number): boolean {
    const last = this.#count;
    const factor =
      dropped === NONE ? 0 : this.#after(added, dropped, last) / this.#after(added, dropped, dropped);
    for (let i = 0; i <= this.chosen.length; i++) {
      const kept = i < this.chosen.length ? this.chosen[i] : added;
      if (kept === dropped) continue;
      const shift = dropped === NONE ? 0 : factor * this.#after(added, kept, dropped);
      if (!(this.#after(added, kept, last) > shift)) return false;
    }
    return true;
  }
}
