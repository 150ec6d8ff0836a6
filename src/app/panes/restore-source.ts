import { watch } from '../../editor/watch.ts';
import type { RestoreChoices } from '../../tools/restore-choices.ts';
import type { Comparison } from './comparison.ts';
import type { PaneLayout } from './pane-layout.ts';
import { findVersion, type VersionOption } from './versions.ts';

export const restorable = ({ versions }: Comparison): VersionOption[] =>
  versions.value.filter(({ weights }) => weights);

/** An earlier version that becomes the reference also becomes what weights are restored from. */
export function followRestoreSource(
  restore: RestoreChoices,
  panes: PaneLayout,
  comparison: Comparison,
): void {
  watch(
    () => panes.reference.value,
    () => {
      const { version } = panes.reference.value;
      if (restorable(comparison).some(({ id }) => id === version)) restore.from.value = version;
    },
  );
  watch(
    () => [comparison.versions.value, restore.from.value],
    () => {
      const { label, weights } = findVersion(restorable(comparison), restore.from.value);
      restore.source.value = weights && { label, version: weights };
    },
  );
}
