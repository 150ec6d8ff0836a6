// Rows that a brush and an operation have in common.
import type { Signal } from '@preact/signals';
import { bound, choice, type Field } from '../../app/field.ts';
import { restorable } from '../../app/panes/restore-source.ts';
import { findVersion } from '../../app/panes/versions.ts';
import type { Workspace } from '../../app/workspace.ts';

export const mapsField = (oneMap: Signal<boolean>): Field =>
  choice('Maps', bound(oneMap), [
    [true, 'The selected map'],
    [false, 'All unlocked maps'],
  ]);

export function restoreFromField({ brush, comparison }: Workspace): Field {
  const { from } = brush.restore;
  const versions = restorable(comparison);
  return choice(
    'Restore from',
    { ...bound(from), value: findVersion(versions, from.value).id },
    versions.map(({ id, label }) => [id, label]),
    { hint: "Snapshots are taken from a pane's title, or with Shift+S" },
  );
}
