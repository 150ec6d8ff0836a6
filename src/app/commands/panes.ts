import { MAX_PANES } from '../../gpu/frame.ts';
import { InputError } from '../../model/input-error.ts';
import { STATES } from '../../model/rig.ts';
import { STATE_NAMES } from '../../model/words.ts';
import { compareWithFile } from '../panes/compare-with-file.ts';
import { latestSnapshot, revertTo, snapshotNow } from '../panes/snapshot-actions.ts';
import { inRow, type Command } from './command.ts';

const openMenu = (index: number): Command => ({
  label: `Set what pane ${index + 1} shows`,
  also: 'compare version state blending engine reference remove menu',
  run({ display: { panes } }) {
    if (index >= panes.shown.value.length)
      throw new InputError(`There is no pane ${index + 1}. Add one first.`);
    panes.menu.value = index;
  },
});

export const PANE_COMMANDS: readonly Command[] = [
  ...inRow(
    'Show or hide a pane',
    STATES.map((state) => ({
      label: `Show or hide pane ${STATE_NAMES[state].letter}`,
      keys: [STATE_NAMES[state].letter],
      also: 'state',
      run: ({ display }) => display.panes.toggleState(state),
    })),
  ),
  { label: 'All three panes', keys: ['D'], run: ({ display }) => display.panes.showAllStates() },
  {
    label: 'Engine pane',
    keys: ['E'],
    run: ({ display, editor }) => display.panes.toggleEngine(editor.doc.value.rig.state),
  },
  {
    label: 'Before and after',
    keys: ['Shift+D'],
    also: 'compare as opened original version',
    run: ({ display, editor }) => display.panes.showBeforeAndAfter(editor.doc.value.rig.state),
  },
  {
    label: 'Compare with another file',
    also: 'delivery version difference',
    run: (workspace) => compareWithFile(workspace),
  },
  { label: 'Take a snapshot', keys: ['Shift+S'], also: 'version keep checkpoint', run: snapshotNow },
  {
    label: 'Compare with the latest snapshot',
    also: 'before and after version',
    run(workspace) {
      const { display, editor } = workspace;
      display.panes.showBeforeAndAfter(editor.doc.value.rig.state, latestSnapshot(workspace).id);
    },
  },
  {
    label: 'Go back to the latest snapshot',
    also: 'revert version',
    run: (workspace) => revertTo(workspace, latestSnapshot(workspace)),
  },
  {
    label: 'Dual quaternions beside linear',
    also: 'compare blending preserve volume',
    run: ({ display, editor }) => display.panes.showBothBlendings(editor.doc.value.rig.state),
  },
  {
    label: 'Flip to the reference, and back',
    row: 'Hold to see the reference',
    keys: ['\\'],
    also: 'compare before the preview blink',
    run: ({ comparison }) => comparison.flip(!comparison.isFlipped.value),
    hold: ({ comparison }, isDown) => comparison.flip(isDown),
  },
  {
    label: 'Add a pane',
    also: 'compare split',
    run({ display: { panes } }) {
      panes.add(panes.shown.value.length - 1);
      panes.menu.value = panes.shown.value.length - 1;
    },
  },
  ...Array.from({ length: MAX_PANES }, (_, index) => openMenu(index)),
];
