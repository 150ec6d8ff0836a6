// Where the cells of the weight table lie, in CSS pixels, and which of them are in sight.
import { HEAD_ROW } from '../../app/weight-table/cell-choice.ts';
import { clamp, lastAtMost } from '../../math/scalar.ts';

export const ROW_HEIGHT = 22;
const HEAD_HEIGHT = 26;
/** The vertex and the total, which do not scroll sideways. */
const FIXED_WIDTHS = [132, 72];
const FIXED_WIDTH = FIXED_WIDTHS[0] + FIXED_WIDTHS[1];
/** A bone's column is about as wide as its name, with room for its swatch and one button. */
const BONE_WIDTH = { min: 88, max: 220, besideName: 40, perLetter: 7 };
/** Browsers cut an element off at some millions of pixels. Past this, a pixel of scrolling passes more than one of rows. */
const TALLEST = 6e6;

/** Of the scrolling element. */
export interface Scroll {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** A cell by its place in the table's lists. */
export interface Place {
  readonly row: number;
  readonly index: number;
}

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(to - from, 0) }, (_, i) => from + i);

/** The left edge of each column, and then the right edge of the last. */
export function columnEdges(boneNames: readonly string[]): number[] {
  const { min, max, besideName, perLetter } = BONE_WIDTH;
  const edges = [0, FIXED_WIDTHS[0], FIXED_WIDTH];
  for (const name of boneNames)
    edges.push(edges.at(-1)! + clamp(besideName + perLetter * name.length, min, max));
  return edges;
}

export class GridView {
  readonly fullWidth: number;
  readonly fullHeight: number;
  /** How many rows fit under the heads. */
  readonly pageRows: number;

  readonly #scroll: Scroll;
  readonly #rowCount: number;
  readonly #edges: readonly number[];
  readonly #speed: number;
  /** How far the rows have moved up. */
  readonly #passed: number;

  constructor(scroll: Scroll, rowCount: number, edges: readonly number[]) {
    const trueHeight = HEAD_HEIGHT + rowCount * ROW_HEIGHT;
    this.#scroll = scroll;
    this.#rowCount = rowCount;
    this.#edges = edges;
    this.fullWidth = edges.at(-1)!;
    this.fullHeight = Math.min(trueHeight, TALLEST);
    this.pageRows = Math.max(Math.floor((scroll.height - HEAD_HEIGHT) / ROW_HEIGHT), 1);
    this.#speed = trueHeight > TALLEST ? (trueHeight - scroll.height) / (TALLEST - scroll.height) : 1;
    this.#passed = Math.round(scroll.top * this.#speed);
  }

  get rowsInSight(): number[] {
    const end = Math.ceil((this.#passed + this.#scroll.height - HEAD_HEIGHT) / ROW_HEIGHT);
    return range(Math.max(Math.floor(this.#passed / ROW_HEIGHT), 0), Math.min(end, this.#rowCount));
  }

  get columnsInSight(): number[] {
    const { left, width } = this.#scroll;
    const fixed = FIXED_WIDTHS.length;
    const first = Math.max(this.#columnAt(left + FIXED_WIDTH), fixed);
    return [...range(0, fixed), ...range(first, this.#columnAt(left + width) + 1)];
  }

  /** From the top of what is in sight. */
  rowBox(row: number): { top: number; height: number } {
    if (row === HEAD_ROW) return { top: 0, height: HEAD_HEIGHT };
    return { top: HEAD_HEIGHT + row * ROW_HEIGHT - this.#passed, height: ROW_HEIGHT };
  }

  /** From the left of what is in sight. */
  columnBox(index: number): { left: number; width: number } {
    const scrolled = index < FIXED_WIDTHS.length ? 0 : this.#scroll.left;
    return { left: this.#edges[index] - scrolled, width: this.#edges[index + 1] - this.#edges[index] };
  }

  /** The nearest cell. A drag reaches the cells that have scrolled under the heads and the fixed columns. */
  placeAt(x: number, y: number, reachesUnder = { heads: false, fixed: false }): Place {
    const row = Math.floor((y - HEAD_HEIGHT + this.#passed) / ROW_HEIGHT);
    const isOnFixed = x < FIXED_WIDTH && !reachesUnder.fixed;
    return {
      row: y < HEAD_HEIGHT && !reachesUnder.heads ? HEAD_ROW : clamp(row, 0, this.#rowCount - 1),
      index: this.#columnAt(isOnFixed ? x : Math.max(x + this.#scroll.left, FIXED_WIDTH)),
    };
  }

  /** The least scrolling that shows all of a cell. */
  scrollFor({ row, index }: Place): { left: number; top: number } {
    const { left, top, width, height } = this.#scroll;
    const overshoot = (start: number, size: number, from: number, to: number): number =>
      start < from ? start - from : Math.max(start + size - to, 0);
    const column = this.columnBox(index);
    const across = overshoot(column.left, column.width, FIXED_WIDTH, width);
    const down = overshoot(this.rowBox(row).top, ROW_HEIGHT, HEAD_HEIGHT, height);
    return {
      left: index < FIXED_WIDTHS.length ? left : left + across,
      top: row === HEAD_ROW ? top : top + Math.sign(down) * Math.ceil(Math.abs(down) / this.#speed),
    };
  }

  #columnAt(x: number): number {
    return clamp(lastAtMost(this.#edges, x), 0, this.#edges.length - 2);
  }
}
