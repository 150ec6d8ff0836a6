import type { Signal } from '@preact/signals';
import { Sun } from 'lucide';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { idsOf, type Option } from '../../app/panes/options.ts';
import { BACKDROP_OPTIONS, LIGHT_OPTIONS } from '../../app/studio.ts';
import { Button, Group, Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

const TITLE = 'Light and backdrop';
/** Between the button and its menu, in pixels. */
const GAP = 8;

/** A button of the toolbar, and the menu that opens above it. */
export function StudioMenu(): JSX.Element {
  const { light, backdrop } = useWorkspace().display.studio;
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const place = (): void => {
    const { top, right } = button.current!.getBoundingClientRect();
    menu.current!.style.inset = `auto ${innerWidth - right}px ${innerHeight - top + GAP}px auto`;
  };
  return (
    <>
      <button
        ref={button}
        type="button"
        class="button square"
        aria-label={TITLE}
        title={TITLE}
        popovertarget="studio-menu"
        onClick={place}
      >
        <Icon of={Sun} />
      </button>
      <div ref={menu} id="studio-menu" class="menu pane-menu" popover="auto">
        <Choice label="Light" options={LIGHT_OPTIONS} chosen={light} />
        <Choice label="Backdrop" options={BACKDROP_OPTIONS} chosen={backdrop} />
      </div>
    </>
  );
}

interface ChoiceProps<Id extends string> {
  label: string;
  options: Record<Id, Option>;
  chosen: Signal<Id>;
}

function Choice<Id extends string>({ label, options, chosen }: ChoiceProps<Id>): JSX.Element {
  return (
    <>
      <h3>{label}</h3>
      <Group label={label}>
        {idsOf(options).map((id) => (
          <Button {...options[id]} pressed={chosen.value === id} onClick={() => (chosen.value = id)} />
        ))}
      </Group>
    </>
  );
}
