import { useSignal } from '@preact/signals';
import { Ellipsis, Pin, X } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { bound, number, toggle } from '../../app/field.ts';
import { Slide } from '../../app/weight-table/set-cells.ts';
import { DECIMALS } from '../../app/weight-table/weight-table.ts';
import { InputError } from '../../model/input-error.ts';
import { STATES } from '../../model/rig.ts';
import { counted, STATE_NAMES } from '../../model/words.ts';
import { Fields } from '../widgets/fields.tsx';
import { Button, Group, Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function TableBar(): JSX.Element {
  const { table, brush } = useWorkspace();
  const { shown, search } = table;
  const count = table.rows.value.length;
  return (
    <header class="table-bar">
      <h2>Weights</h2>
      <span class="count" title="Seam twins share one row">
        {table.isSorting.value ? 'Sorting…' : counted(count, 'row')}
      </span>
      <Group label="Values in the table">
        <Button
          label="Map"
          hint="The raw map values, which can be typed"
          pressed={shown.value === 'map'}
          onClick={() => (shown.value = 'map')}
        />
        {STATES.map((state) => (
          <Button
            label={`In ${STATE_NAMES[state].letter}`}
            hint={`The weights under state ${STATE_NAMES[state].letter}`}
            pressed={shown.value === state}
            onClick={() => (shown.value = state)}
          />
        ))}
      </Group>
      <Slider />
      <Button
        label="Auto-normalize"
        hint="Other bones give way, so that the total stays 1"
        pressed={brush.autoNormalize.value}
        onClick={() => (brush.autoNormalize.value = !brush.autoNormalize.value)}
      />
      <input
        type="search"
        placeholder="Find bones"
        aria-label="Find bones for the table"
        spellcheck={false}
        value={search}
        onInput={({ currentTarget }) => (search.value = currentTarget.value)}
      />
      <Button
        label="Keep these rows"
        icon={Pin}
        hint="Keep these rows, whatever is selected"
        pressed={table.isPinned}
        disabled={count === 0 && !table.isPinned}
        onClick={() => table.togglePin()}
      />
      <Options />
      <Button
        label="Close the weight table"
        icon={X}
        hint="Close the weight table (Y)"
        onClick={() => (table.isOpen.value = false)}
      />
    </header>
  );
}

/** Sets the chosen cells. At rest it shows the value of the cursor's cell. */
function Slider(): JSX.Element {
  const workspace = useWorkspace();
  const { table, messages } = workspace;
  const slide = useRef<Slide | undefined>(undefined);
  const dragged = useSignal<number | undefined>(undefined);
  const { ranges, cursor } = table.cells.value;
  const first = ranges.value.findLast(({ isChosen }) => isChosen);
  const column = first?.columns.find((node) => node === cursor.value?.column) ?? first?.columns[0];
  const vertex = table.rows.value[Math.max(cursor.value?.row ?? 0, 0)];
  const value = column === undefined ? 0 : table.reader.value.cell(vertex, column);

  const move = (to: number): void => {
    dragged.value = to;
    messages.attempt(() => (slide.current ??= new Slide(workspace)).move(to));
  };
  const end = (): void => {
    slide.current?.end(dragged.value!);
    slide.current = undefined;
    dragged.value = undefined;
  };
  useLayoutEffect(() => end, []);
  return (
    <input
      type="range"
      role="slider"
      aria-label="Slide the chosen cells"
      title="Sets the chosen cells. You can also type a value, or += and *= one."
      min={0}
      max={1}
      step={0.01}
      value={dragged.value ?? value}
      disabled={column === undefined || table.shown.value !== 'map'}
      onInput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
      onChange={end}
      // A drag that ends where it began is no change.
      onPointerUp={end}
    />
  );
}

function Options(): JSX.Element {
  const { table, editor, messages } = useWorkspace();
  const menu = useRef<HTMLDivElement>(null);
  const selectChosen = (): void => {
    const vertices = table.chosenVertices;
    if (vertices.size === 0) throw new InputError('Choose some rows of the table first.');
    editor.selection.vertices.value = vertices;
  };
  const placeOver = (button: Element): void => {
    const { right, top } = button.getBoundingClientRect();
    menu.current!.style.inset = `auto ${innerWidth - right}px ${innerHeight - top}px auto`;
  };
  return (
    <>
      <button
        type="button"
        class="button square"
        aria-label="Table options"
        title="Table options"
        popovertarget="table-options"
        onClick={({ currentTarget }) => placeOver(currentTarget)}
      >
        <Icon of={Ellipsis} />
      </button>
      <div ref={menu} id="table-options" class="menu" popover="auto">
        <Fields
          of={[
            toggle('Every bone', bound(table.listsAllBones), { hint: 'Also those that are 0 on all rows' }),
            toggle('Order by name', bound(table.isAlphabetical), {
              hint: "In place of the skeleton's order",
            }),
            number('Decimals', bound(table.decimals), { min: DECIMALS.min, max: DECIMALS.max, whole: true }),
          ]}
        />
        <Button
          label="Select only the chosen rows"
          onClick={() => {
            menu.current!.hidePopover();
            messages.attempt(selectChosen);
          }}
        />
      </div>
    </>
  );
}
