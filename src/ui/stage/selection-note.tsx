import type { JSX } from 'preact';
import { countValues } from '../../model/weight-map.ts';
import { counted } from '../../model/words.ts';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** A selection masks the brush, and may be out of sight. */
export function SelectionNote(): JSX.Element | null {
  const { editor, display } = useWorkspace();
  const { vertices } = editor.selection;
  if (!vertices.value) return null;
  return (
    <div class="floating hint">
      <p>
        <b>{counted(countValues(vertices.value), 'vertex', 'vertices')} selected.</b>
        {display.mode.value === 'paint' && ' Painting keeps to the selection.'}
      </p>
      <Button label="Deselect" hint="Deselect (Escape)" onClick={() => editor.selection.deselectVertices()} />
    </div>
  );
}
