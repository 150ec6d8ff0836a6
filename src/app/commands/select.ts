import { grown, shrunk } from '../../editor/vertex-sets.ts';
import { SELECT_SHAPES, type SelectShape } from '../../tools/select.ts';
import {
  changeSelected,
  invertSelection,
  reselect,
  selectAll,
  selectByBone,
  selectNone,
} from '../select-actions.ts';
import type { Workspace } from '../workspace.ts';
import { inRow, toggles, type Command } from './command.ts';

export const SHAPE_NAMES: Record<SelectShape, string> = {
  box: 'Box',
  lasso: 'Lasso',
  loop: 'Edge loop',
  shell: 'Shell',
  material: 'Material',
};

function enterOrStep({ display, tools: { select } }: Workspace): void {
  if (display.mode.value !== 'select') return display.enter('select');
  select.shape.value = SELECT_SHAPES[(SELECT_SHAPES.indexOf(select.shape.value) + 1) % SELECT_SHAPES.length];
}

export const SELECT_COMMANDS: readonly Command[] = [
  { label: 'Select mode, then its next tool', keys: ['W'], also: 'vertices', run: enterOrStep },
  ...SELECT_SHAPES.map((shape): Command => ({
    label: `Select tool: ${SHAPE_NAMES[shape].toLowerCase()}`,
    also: { box: 'marquee', lasso: '', loop: 'ring', shell: 'linked island', material: '' }[shape],
    run({ display, tools }) {
      tools.select.shape.value = shape;
      display.enter('select');
    },
  })),
  { label: 'Select through', also: 'backface covered', run: toggles(({ tools }) => tools.select.through) },
  ...inRow('Select all, and invert', [
    { label: 'Select all', keys: ['Ctrl+A'], run: selectAll },
    { label: 'Invert the selection', keys: ['Ctrl+I'], run: invertSelection },
  ]),
  ...inRow('Shrink and grow the selection', [
    {
      label: 'Shrink the selection',
      keys: [','],
      also: 'less',
      run: (workspace) => changeSelected(workspace, shrunk),
    },
    {
      label: 'Grow the selection',
      keys: ['.'],
      also: 'more',
      run: (workspace) => changeSelected(workspace, grown),
    },
  ]),
  { label: 'Select none', also: 'deselect', run: selectNone },
  { label: 'Reselect', also: 'previous last selection undo', run: reselect },
  {
    label: 'Select by bone',
    also: 'weight map influence vertex group',
    run: (workspace) => selectByBone(workspace, 'replace'),
  },
];
