// Which cells of the weight table are chosen. Ranges name their columns, so a column that appears shifts nothing.
import { batch, signal, type ReadonlySignal } from '@preact/signals';
import { isBoneColumn } from './table-reader.ts';

/** The row of the column heads. */
export const HEAD_ROW = -1;

export interface Cell {
  readonly row: number;
  readonly column: number;
}

export interface CellRange {
  readonly firstRow: number;
  readonly lastRow: number;
  /** Only those of bones. */
  readonly columns: readonly number[];
  /** False for a range that takes cells out of the ones before it. */
  readonly isChosen: boolean;
}

const holds = ({ firstRow, lastRow, columns }: CellRange, row: number, column: number): boolean =>
  row >= firstRow && row <= lastRow && columns.includes(column);

/** A range that starts on a column's head takes whole columns, and one that starts left of the bones whole rows. */
export class CellChoice {
  readonly ranges = signal<readonly CellRange[]>([]);
  /** Where the keyboard is. */
  readonly cursor = signal<Cell | undefined>(undefined);

  readonly #rowCount: number;
  readonly #columns: ReadonlySignal<readonly number[]>;
  #anchor: Cell | undefined;

  constructor(rowCount: number, columns: ReadonlySignal<readonly number[]>) {
    this.#rowCount = rowCount;
    this.#columns = columns;
  }

  isChosen(row: number, column: number): boolean {
    return this.ranges.value.findLast((range) => holds(range, row, column))?.isChosen ?? false;
  }

  /** With `toggles`, the other ranges stay, and this one takes out cells if it starts on a chosen one. */
  start(cell: Cell, toggles = false): void {
    const range = this.#between(cell, cell);
    const isChosen = !toggles || !this.#isWhollyChosen(range);
    this.#anchor = cell;
    this.#set([...(toggles ? this.ranges.value : []), { ...range, isChosen }], cell);
  }

  /** Moves the far corner of the last range. */
  extendTo(cell: Cell): void {
    const ranges = this.ranges.value;
    if (!this.#anchor || !this.#columns.value.includes(this.#anchor.column)) return this.start(cell);
    const isChosen = ranges.at(-1)?.isChosen ?? true;
    this.#set([...ranges.slice(0, -1), { ...this.#between(this.#anchor, cell), isChosen }], cell);
  }

  /** Widens the last range to whole rows, whole columns or both. The cursor stays. */
  widen(to: 'rows' | 'columns' | 'all'): void {
    const ranges = this.ranges.value;
    const [firstColumn] = this.#columns.value;
    const corner = { row: HEAD_ROW, column: firstColumn };
    const all = this.#between(corner, corner);
    const last = ranges.at(-1) ?? all;
    const widened = {
      rows: { ...last, columns: all.columns },
      columns: { ...all, columns: last.columns },
      all,
    };
    this.ranges.value = [...(to === 'all' ? [] : ranges.slice(0, -1)), widened[to]];
  }

  clear(): void {
    this.#anchor = undefined;
    this.ranges.value = [];
  }

  /** The rows that have a chosen cell, ascending. */
  get rows(): number[] {
    const ranges = this.ranges.value;
    const rows: number[] = [];
    for (let row = 0; row < this.#rowCount; row++) {
      const hasChosen = ({ firstRow, lastRow, columns }: CellRange): boolean =>
        row >= firstRow && row <= lastRow && columns.some((column) => this.isChosen(row, column));
      if (ranges.some(hasChosen)) rows.push(row);
    }
    return rows;
  }

  /** Judged by its corners. */
  #isWhollyChosen({ firstRow, lastRow, columns }: CellRange): boolean {
    return columns.every((column) => this.isChosen(firstRow, column) && this.isChosen(lastRow, column));
  }

  #between(from: Cell, to: Cell): CellRange {
    const all = this.#columns.value;
    const ends = [all.indexOf(from.column), all.indexOf(to.column)];
    const columns = isBoneColumn(from.column) ? all.slice(Math.min(...ends), Math.max(...ends) + 1) : all;
    const rows = from.row === HEAD_ROW ? [0, this.#rowCount - 1] : [from.row, Math.max(to.row, 0)];
    return {
      firstRow: Math.min(...rows),
      lastRow: Math.max(...rows),
      columns: columns.filter(isBoneColumn),
      isChosen: true,
    };
  }

  #set(ranges: readonly CellRange[], cursor: Cell): void {
    batch(() => {
      this.ranges.value = ranges;
      this.cursor.value = cursor;
    });
  }
}
