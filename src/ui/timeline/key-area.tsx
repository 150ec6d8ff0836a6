import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { countOf, spanOfPicks } from '../../app/timeline/key-picks.ts';
import type { Workspace } from '../../app/workspace.ts';
import { frameText } from '../../model/frames.ts';
import { counted } from '../../model/words.ts';
import { useWorkspace } from '../workspace-context.ts';
import { DopeSheet } from './dope-sheet.tsx';
import { Ruler } from './ruler.tsx';
import { OVERHANG, ROW_HEIGHT } from './scale.ts';
import './key-area.css';

/** The ruler and the dope sheet. They are one stop for Tab, where the commands of `commands/keys.ts` have their keys. */
export function KeyArea(): JSX.Element {
  const workspace = useWorkspace();
  const { sheet } = workspace;
  const spoken = useComputed(() => describeSelection(workspace));
  // Scrubbing does not take the focus, or Ctrl+C would stop copying a pose. It does end any typing.
  const onPointerDownCapture = ({ currentTarget }: PointerEvent): void => {
    const focus = document.activeElement;
    if (focus !== currentTarget && focus instanceof HTMLElement) focus.blur();
  };
  return (
    <div
      class="key-area"
      role="group"
      aria-label="Timeline"
      tabIndex={0}
      style={{ '--row-height': `${ROW_HEIGHT}px`, '--overhang': `${OVERHANG}px` }}
      onPointerDownCapture={onPointerDownCapture}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Ruler />
      {sheet.showsRows.value && <DopeSheet />}
      <span class="key-summary" aria-live="polite">
        {spoken}
      </span>
    </div>
  );
}

/** For a screen reader, to which the canvas says nothing. */
function describeSelection({ editor, sheet }: Workspace): string {
  const row = sheet.showsRows.value ? sheet.rows.value.at(sheet.row.value) : undefined;
  const place = row ? `${row.owner.name}, ${row.field ?? 'all fields'}. ` : '';
  const span = spanOfPicks(sheet.selected.value);
  if (!span) return place;
  const [first, last] = [span.start, span.end].map((time) => frameText(time, editor.playhead.rate.value));
  const frames = first === last ? `frame ${first}` : `frames ${first} to ${last}`;
  return `${place}${counted(countOf(sheet.selected.value), 'key')} selected, at ${frames}.`;
}
