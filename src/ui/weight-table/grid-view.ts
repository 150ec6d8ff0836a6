// Where the cells of the weight table lie, in CSS pixels, and which of them are in sight.
import { HEAD_ROW } from '../../app/weight-table/cell-choice.ts';
import { clamp } from '../../math/scalar.ts';

export const ROW_HEIGHT = 22;
const HEAD_HEIGHT = 26;
/** The vertex and the total, which do not scroll sideways. */
const FIXED_WIDTHS = [132, 72];
const FIXED_WIDTH = FIXED_WIDTHS[0] + FIXED_WIDTHS[1];
const BONE_WIDTH = 112;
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

export class GridView {
  readonly fullWidth: number;
  readonly fullHeight: number;
  /** How many rows fit under the heads. */
  readonly pageRows: number;

  readonly #scroll: Scroll;
  readonly #rowCount: number;
  readonly #columnCount: number;
  readonly #speed: number;
  /** How far the rows have moved up. */
  readonly #passed: number;

  constructor(scroll: Scroll, rowCount: number, columnCount: number) {
    const trueHeight = HEAD_HEIGHT + rowCount * ROW_HEIGHT;
    this.#scroll = scroll;
    this.#rowCount = rowCount;
    this.#columnCount = columnCount;
    this.fullWidth = FIXED_WIDTH + (columnCount - FIXED_WIDTHS.length) * BONE_WIDTH;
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
    const end = fixed + Math.ceil((left + width - FIXED_WIDTH) / BONE_WIDTH);
    const first = fixed + Math.max(Math.floor(left / BONE_WIDTH), 0);
    return [...range(0, fixed), ...range(first, Math.min(end, this.#columnCount))];
  }

  /** From the top of what is in sight. */
  rowBox(row: number): { top: number; height: number } {
    if (row === HEAD_ROW) return { top: 0, height: HEAD_HEIGHT };
    return { top: HEAD_HEIGHT + row * ROW_HEIGHT - this.#passed, height: ROW_HEIGHT };
  }

  /** From the left of what is in sight. */
  columnBox(index: number): { left: number; width: number } {
    if (index < FIXED_WIDTHS.length) return { left: index * FIXED_WIDTHS[0], width: FIXED_WIDTHS[index] };
    const left = FIXED_WIDTH + (index - FIXED_WIDTHS.length) * BONE_WIDTH - this.#scroll.left;
    return { left, width: BONE_WIDTH };
  }

  /** The nearest cell. A drag reaches the cells that have scrolled under the heads and the fixed columns. */
  placeAt(x: number, y: number, reachesUnder = { heads: false, fixed: false }): Place {
    const row = Math.floor((y - HEAD_HEIGHT + this.#passed) / ROW_HEIGHT);
    const bone = Math.max(Math.floor((x - FIXED_WIDTH + this.#scroll.left) / BONE_WIDTH), 0);
    const isOnFixed = x < FIXED_WIDTH && !reachesUnder.fixed;
    const index = isOnFixed ? Number(x >= FIXED_WIDTHS[0]) : FIXED_WIDTHS.length + bone;
    return {
      row: y < HEAD_HEIGHT && !reachesUnder.heads ? HEAD_ROW : clamp(row, 0, this.#rowCount - 1),
      index: Math.min(index, this.#columnCount - 1),
    };
  }

  /** The least scrolling that shows all of a cell. */
  scrollFor({ row, index }: Place): { left: number; top: number } {
    const { left, top, width, height } = this.#scroll;
    const overshoot = (start: number, size: number, from: number, to: number): number =>
      start < from ? start - from : Math.max(start + size - to, 0);
    const across = overshoot(this.columnBox(index).left, BONE_WIDTH, FIXED_WIDTH, width);
    const down = overshoot(this.rowBox(row).top, ROW_HEIGHT, HEAD_HEIGHT, height);
    return {
      left: index < FIXED_WIDTHS.length ? left : left + across,
      top: row === HEAD_ROW ? top : top + Math.sign(down) * Math.ceil(Math.abs(down) / this.#speed),
    };
  }
}
