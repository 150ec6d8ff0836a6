// What the pointer and the keys do in the weight table.
import { toggleLock } from '../../app/actions.ts';
import { copy, paste } from '../../app/vertex-actions.ts';
import { HEAD_ROW, type Cell } from '../../app/weight-table/cell-choice.ts';
import { cellsToSet, setCells } from '../../app/weight-table/set-cells.ts';
import { isBoneColumn } from '../../app/weight-table/table-reader.ts';
import type { Workspace } from '../../app/workspace.ts';
import { clamp } from '../../math/scalar.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { GridView, type Place } from './grid-view.ts';

/** While a drag rests outside the cells, the table scrolls on at this interval, in milliseconds. */
const DRAG_INTERVAL = 60;
const STARTS_FORMULA = /^[\d.,+\-*/=]$/;
/** Further than any table goes. */
const FAR = 1e9;

const isOnCell = ({ target }: Event): boolean =>
  target instanceof Element && target.closest('.cell') !== null && target.closest('button') === null;

export class GridInput {
  /** Set once they are in the page. */
  grid!: HTMLElement;
  box!: HTMLInputElement;
  /** Of the columns, as they were last drawn. */
  edges: readonly number[] = [];

  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** The cursor, or where it would start. */
  get cursor(): Cell {
    const { cells, columns } = this.#workspace.table;
    const cursor = cells.value.cursor.value;
    if (cursor && columns.value.includes(cursor.column)) return cursor;
    return { row: cursor?.row ?? 0, column: columns.value.find(isBoneColumn) ?? columns.value[0] };
  }

  onPointerDown(event: PointerEvent): void {
    const { table } = this.#workspace;
    if (event.button !== 0 || !isOnCell(event)) return;
    this.grid.focus();
    const start = this.#cellAt(this.#placeUnder(event));
    const toggles = event.ctrlKey || event.metaKey;
    if (event.shiftKey) table.cells.value.extendTo(start);
    else table.cells.value.start(start, toggles);
    table.showVertex(start.row);
    if (start.row === HEAD_ROW && isBoneColumn(start.column)) table.showBone(start.column);
    if (event.pointerType !== 'touch') this.#drag(event, start);
  }

  onDoubleClick(event: MouseEvent): void {
    const { table, viewport, messages } = this.#workspace;
    const { row, column } = this.cursor;
    if (row === HEAD_ROW || !isOnCell(event)) return;
    if (isBoneColumn(column)) messages.attempt(() => this.#openBox());
    else viewport.framer.face([table.rows.value[row]]);
  }

  onKeyDown(event: KeyboardEvent): void {
    const isControl = event.ctrlKey || event.metaKey;
    if (event.target !== this.grid) return;
    this.#workspace.messages.attempt(() => {
      // The focus moves in time for the key to be typed into the box.
      if (!isControl && STARTS_FORMULA.test(event.key)) return this.#openBox();
      const step = this.#stepFor(event.key, isControl);
      const action = step ? () => this.move(...step, event.shiftKey) : this.#actionFor(event, isControl);
      if (!action) return;
      event.preventDefault();
      action();
    });
  }

  move(down: number, across: number, extendsRange = false): void {
    const { table } = this.#workspace;
    const from = this.cursor;
    const columns = table.columns.value;
    const place = {
      row: clamp(from.row + down, down === 0 ? from.row : 0, table.rows.value.length - 1),
      index: clamp(columns.indexOf(from.column) + across, 0, columns.length - 1),
    };
    if (extendsRange) {
      this.#chooseCursorIfNone();
      table.cells.value.extendTo(this.#cellAt(place));
    } else {
      table.cells.value.start(this.#cellAt(place));
    }
    table.showVertex(place.row);
    this.#reveal(place);
  }

  get #view(): GridView {
    const { rows } = this.#workspace.table;
    const { scrollLeft: left, scrollTop: top, clientWidth: width, clientHeight: height } = this.grid;
    return new GridView({ left, top, width, height }, rows.value.length, this.edges);
  }

  #stepFor(key: string, isControl: boolean): [down: number, across: number] | undefined {
    const by = isControl ? FAR : 1;
    const steps: Record<string, [number, number]> = {
      ArrowUp: [-by, 0],
      ArrowDown: [by, 0],
      ArrowLeft: [0, -by],
      ArrowRight: [0, by],
      PageUp: [-this.#view.pageRows, 0],
      PageDown: [this.#view.pageRows, 0],
      Home: [isControl ? -FAR : 0, -FAR],
      End: [isControl ? FAR : 0, FAR],
    };
    return steps[key];
  }

  #actionFor({ key, shiftKey }: KeyboardEvent, isControl: boolean): (() => void) | undefined {
    const workspace = this.#workspace;
    const { table, editor } = workspace;
    const cells = table.cells.value;
    const onChosen = (action: () => void) => (): void => {
      this.#chooseCursorIfNone();
      action();
    };
    const clearValues = onChosen(() =>
      setCells(workspace, cellsToSet(workspace), { operator: '=', operand: 0 }),
    );
    const withControl: Record<string, () => void> = {
      ' ': onChosen(() => cells.widen('columns')),
      a: () => cells.widen('all'),
      c: onChosen(() => copy(workspace, table.chosenVertices)),
      v: onChosen(() => paste(workspace, table.chosenVertices)),
    };
    const alone: Record<string, () => void> = {
      ' ': shiftKey ? onChosen(() => cells.widen('rows')) : () => this.move(0, 0),
      enter: () => this.#openBox(),
      f2: () => this.#openBox(),
      delete: clearValues,
      backspace: clearValues,
      escape: () => (cells.ranges.value.length > 0 ? cells.clear() : this.grid.blur()),
      s: () => table.sortBy(this.cursor.column),
      f: () => workspace.viewport.framer.face([table.rows.value[Math.max(this.cursor.row, 0)]]),
      l: () => {
        const map = bonesOf(editor.doc.value).byNode.get(this.cursor.column)?.map;
        if (typeof map === 'string') toggleLock(workspace, map);
      },
    };
    return (isControl ? withControl : alone)[key.toLowerCase()];
  }

  #chooseCursorIfNone(): void {
    const cells = this.#workspace.table.cells.value;
    if (cells.ranges.value.length === 0) cells.start(this.cursor);
  }

  #openBox(): void {
    this.#chooseCursorIfNone();
    cellsToSet(this.#workspace);
    const { row, column } = this.cursor;
    this.#reveal({ row, index: this.#workspace.table.columns.value.indexOf(column) });
    this.box.focus({ preventScroll: true });
    this.box.select();
  }

  #drag(press: PointerEvent, start: Cell): void {
    const { table } = this.#workspace;
    const cells = table.cells.value;
    const reachesUnder = { heads: start.row !== HEAD_ROW, fixed: isBoneColumn(start.column) };
    let last = press;
    const follow = (): void => {
      const place = this.#placeUnder(last, reachesUnder);
      const cell = this.#cellAt({ ...place, row: start.row === HEAD_ROW ? HEAD_ROW : place.row });
      if (cell.row !== this.cursor.row || cell.column !== this.cursor.column) cells.extendTo(cell);
    };
    const timer = setInterval(() => {
      if (last === press) return;
      follow();
      const { row, column } = this.cursor;
      this.#reveal({ row, index: reachesUnder.fixed ? table.columns.value.indexOf(column) : 0 });
    }, DRAG_INTERVAL);
    const listening = new AbortController();
    const end = (): void => {
      clearInterval(timer);
      listening.abort();
    };
    const onMove = (event: PointerEvent): void => {
      last = event;
      if (table.cells.value === cells) follow();
      else end();
    };
    const { signal } = listening;
    addEventListener('pointermove', onMove, { signal });
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, end, { signal });
  }

  #placeUnder({ clientX, clientY }: PointerEvent, reachesUnder?: { heads: boolean; fixed: boolean }): Place {
    const { left, top } = this.grid.getBoundingClientRect();
    return this.#view.placeAt(clientX - left, clientY - top, reachesUnder);
  }

  #cellAt({ row, index }: Place): Cell {
    return { row, column: this.#workspace.table.columns.value[index] };
  }

  #reveal(place: Place): void {
    this.grid.scrollTo(this.#view.scrollFor(place));
  }
}
