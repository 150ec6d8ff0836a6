import { copy, hammer, makeRigid, paste } from '../vertex-actions.ts';
import { inRow, toggles, type Command } from './command.ts';

export const WEIGHT_COMMANDS: readonly Command[] = [
  {
    label: 'Weight table',
    keys: ['Y'],
    also: 'component editor spreadsheet numbers values',
    run: toggles(({ table }) => table.isOpen),
  },
  ...inRow('Copy and paste weights', [
    {
      label: 'Copy weights',
      keys: ['Ctrl+C'],
      also: 'vertex mean average',
      run: (workspace) => copy(workspace),
    },
    { label: 'Paste weights', keys: ['Ctrl+V'], also: 'vertex', run: (workspace) => paste(workspace) },
  ]),
  { label: 'Hammer weights', also: "take the neighbours' neighbors spike", run: hammer },
  {
    label: 'Make the shell rigid on the selected bone',
    also: 'island prop assign',
    run: (workspace) => makeRigid(workspace, 'bone'),
  },
  {
    label: 'Make the shell rigid on its mean weights',
    also: 'island average unify',
    run: (workspace) => makeRigid(workspace, 'mean'),
  },
  {
    label: 'Move or swap weight between bones',
    also: 'influences transfer exchange',
    run: ({ dialog }) => (dialog.value = 'move'),
  },
];
