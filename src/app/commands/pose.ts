import { addHelperAtSelection, deleteSelection, resetSelection } from '../actions.ts';
import * as rig from '../rig-actions.ts';
import type { Workspace } from '../workspace.ts';
import { inRow, toggles, type Command } from './command.ts';

const posing =
  (action: (workspace: Workspace) => void): Command['run'] =>
  (workspace) => {
    workspace.display.enter('pose');
    action(workspace);
  };

export const POSE_COMMANDS: readonly Command[] = [
  ...inRow('Move and rotate', [
    { label: 'Move', keys: ['G'], also: 'translate', run: posing(({ tools }) => tools.pose.setMode('move')) },
    { label: 'Rotate', keys: ['R'], run: posing(({ tools }) => tools.pose.setMode('rotate')) },
  ]),
  ...inRow('Local axes, and snapping', [
    { label: 'Local axes', keys: ['L'], run: toggles(({ tools }) => tools.pose.local) },
    { label: 'Snap', keys: ['S'], run: toggles(({ tools }) => tools.pose.snap) },
  ]),
  {
    label: 'Auto-key',
    keys: ['Alt+K'],
    also: 'autokey record',
    run: toggles(({ editor }) => editor.playhead.autoKey),
  },
  {
    label: 'Pose all clips',
    also: 'every clip offset',
    run: toggles(({ editor }) => editor.playhead.allClips),
  },
  { label: 'Next handle', keys: ['H'], run: ({ tools }) => tools.pose.selectNext() },
  { label: 'Reset', keys: ['Shift+R'], also: 'pose clear', run: resetSelection },
  { label: 'Delete a knot, constraint or control', keys: ['Delete'], run: deleteSelection },
  { label: 'IK chain', also: 'add handle', run: posing(rig.addChainAtSelection) },
  { label: 'Path', also: 'add spline ik', run: posing(rig.addPathAtSelection) },
  { label: 'Orientation', also: 'add constraint', run: posing(rig.addOrientationAtSelection) },
  { label: 'Control', also: 'add null empty locator', run: posing(rig.addControlAtSelection) },
  { label: 'Full body', also: 'add humanik', run: posing(rig.addFullBody) },
  { label: 'Arm and leg IK', also: 'add', run: posing(rig.addArmAndLegChains) },
  { label: 'Helper bone', also: 'add joint', run: addHelperAtSelection },
];
