import { ArrowDown, ArrowUp, ArrowUpDown, Lock, LockOpen } from 'lucide';
import type { ButtonHTMLAttributes, JSX } from 'preact';
import { toggleLock } from '../../app/actions.ts';
import { VERTEX_COLUMN } from '../../app/weight-table/table-reader.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { useShortName } from '../short-names.ts';
import { Swatch } from '../widgets/swatch.tsx';
import { Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** What a column's head holds. Its buttons take no focus: the grid's S and L keys do what they do. */
export function ColumnHead({ column }: { column: number }): JSX.Element {
  const workspace = useWorkspace();
  const { editor, table } = workspace;
  const shortName = useShortName();
  const doc = editor.committed.value;
  const bone = bonesOf(doc).byNode.get(column);
  const name = bone?.name ?? (column === VERTEX_COLUMN ? 'Vertex' : 'Total');
  const map = bone?.map ?? undefined;
  const isLocked = map !== undefined && doc.rig.lockedMaps.includes(map);
  const { column: sorted, descending } = table.sort.value;
  const direction = descending ? ArrowDown : ArrowUp;
  const button = (label: string, key: string, isOn: boolean): ButtonHTMLAttributes => ({
    type: 'button',
    class: isOn ? 'on' : undefined,
    tabIndex: -1,
    'aria-label': label,
    title: `${label} (${key})`,
    onMouseDown: (event) => event.preventDefault(),
  });
  return (
    <>
      {bone && <Swatch node={column} />}
      <span class="name" title={name}>
        <bdi>{bone ? shortName(name) : name}</bdi>
      </span>
      {map !== undefined && (
        <button
          {...button(`${isLocked ? 'Unlock' : 'Lock'} ${name}`, 'L', isLocked)}
          onClick={() => toggleLock(workspace, map)}
        >
          <Icon of={isLocked ? Lock : LockOpen} />
        </button>
      )}
      <button {...button(`Sort by ${name}`, 'S', sorted === column)} onClick={() => table.sortBy(column)}>
        <Icon of={sorted === column ? direction : ArrowUpDown} />
      </button>
    </>
  );
}
