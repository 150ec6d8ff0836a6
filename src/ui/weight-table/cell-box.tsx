import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { cellsToSet, setCells } from '../../app/weight-table/set-cells.ts';
import { holdTyping } from '../widgets/typing.ts';
import { useWorkspace } from '../workspace-context.ts';
import { parseFormula } from './formula.ts';
import type { GridInput } from './grid-input.ts';

/** The keys that apply what was typed, and where each takes the cursor from a single cell. */
const STEPS: Record<string, [down: number, across: number]> = {
  Enter: [1, 0],
  ArrowDown: [1, 0],
  ArrowUp: [-1, 0],
  Tab: [0, 1],
};

interface CellBoxProps {
  readonly input: GridInput;
  readonly shown: string;
  readonly style: Record<string, string>;
}

/** The text box over the cursor's cell. It is seen only while it has the focus, and sets all the chosen cells. */
export function CellBox({ input, shown, style }: CellBoxProps): JSX.Element {
  const workspace = useWorkspace();
  const { messages, table } = workspace;
  const box = useRef<HTMLInputElement>(null);
  const latest = useRef(shown);
  latest.current = shown;

  useLayoutEffect(() => {
    input.box = box.current!;
    holdTyping(input.box, {
      shown: () => latest.current,
      begin() {
        const blocks = cellsToSet(workspace);
        return (text) => messages.attempt(() => setCells(workspace, blocks, parseFormula(text)));
      },
    });
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.isComposing || (!step && event.key !== 'Escape')) return;
    event.preventDefault();
    input.grid.focus();
    const [range, ...others] = table.cells.value.ranges.value;
    const isOneCell =
      others.length === 0 && range?.firstRow === range?.lastRow && range?.columns.length === 1;
    const sign = event.shiftKey ? -1 : 1;
    if (step && isOneCell) input.move(sign * step[0], sign * step[1]);
  };
  return (
    <input
      ref={box}
      class="cell-box"
      style={style}
      tabIndex={-1}
      aria-label="Value of the chosen cells"
      spellcheck={false}
      onFocus={({ currentTarget }) => (currentTarget.value = latest.current)}
      onKeyDown={onKeyDown}
    />
  );
}
