import * as clips from '../clip-actions.ts';
import * as poses from '../pose-clipboard.ts';
import type { Workspace } from '../workspace.ts';
import type { Command } from './command.ts';

/** A command that the clip menu offers too. */
export interface MenuCommand extends Command {
  /** Without this, it always applies. */
  readonly applies?: (workspace: Workspace) => boolean;
}

const isOwn = (workspace: Workspace): boolean => clips.shownOwnClip(workspace) !== undefined;
const isCopied = (workspace: Workspace): boolean => poses.copiedPose(workspace) !== undefined;
const isSelected = (workspace: Workspace): boolean => poses.selectedNodes(workspace).length > 0;
const isCopiedAndSelected = (workspace: Workspace): boolean => isCopied(workspace) && isSelected(workspace);

/** In the other modes, these keys copy and paste weights. */
const inPoseMode: Command['claims'] = (_, { display }) => display.mode.value === 'pose';
const CLIPBOARD_ROW = 'Copy and paste a pose, in Pose mode';

export const OWN_CLIP_COMMANDS: readonly MenuCommand[] = [
  { label: 'New clip', also: 'create add action take animation', run: clips.newClip },
  { label: 'Duplicate clip', also: 'copy action take', run: clips.duplicateShownClip },
  {
    label: 'Rename clip, or set its length…',
    also: 'name range duration',
    applies: isOwn,
    run: clips.editShownClip,
  },
  {
    label: 'Trim before the playhead',
    also: 'clip start cut crop',
    applies: isOwn,
    run: (workspace) => clips.trimAtPlayhead(workspace, 'start'),
  },
  {
    label: 'Trim after the playhead',
    also: 'clip end cut crop',
    applies: isOwn,
    run: (workspace) => clips.trimAtPlayhead(workspace, 'end'),
  },
  {
    label: 'Trim to the loop range',
    also: 'clip cut crop',
    applies: (workspace) => isOwn(workspace) && workspace.editor.playhead.loop !== undefined,
    run: clips.trimToLoop,
  },
  { label: 'Delete clip', also: 'remove action take', applies: isOwn, run: clips.deleteShownClip },
];

export const WHOLE_POSE_COMMANDS: readonly MenuCommand[] = [
  { label: 'Copy pose', keys: ['Ctrl+C'], row: CLIPBOARD_ROW, claims: inPoseMode, run: poses.copyShownPose },
  {
    label: 'Paste pose',
    keys: ['Ctrl+V'],
    applies: isCopied,
    row: CLIPBOARD_ROW,
    claims: inPoseMode,
    run: (workspace) => poses.pasteCopiedPose(workspace, {}),
  },
  {
    label: 'Paste pose mirrored',
    keys: ['Ctrl+Shift+V'],
    also: 'flipped',
    applies: isCopied,
    run: (workspace) => poses.pasteCopiedPose(workspace, { mirrored: true }),
  },
  { label: 'Mirror pose', also: 'flip swap sides', run: (workspace) => poses.mirrorShownPose(workspace) },
];

export const SELECTED_POSE_COMMANDS: readonly MenuCommand[] = [
  {
    label: 'Paste pose on selected',
    also: 'bones',
    applies: isCopiedAndSelected,
    run: (workspace) => poses.pasteCopiedPose(workspace, { nodes: poses.requireSelectedNodes(workspace) }),
  },
  {
    label: 'Paste pose mirrored on selected',
    also: 'bones flipped',
    applies: isCopiedAndSelected,
    run: (workspace) =>
      poses.pasteCopiedPose(workspace, { nodes: poses.requireSelectedNodes(workspace), mirrored: true }),
  },
  {
    label: 'Mirror pose of selected',
    also: 'bones flip swap sides',
    applies: isSelected,
    run: (workspace) =>
      poses.mirrorShownPose(workspace, [...poses.otherSide(workspace), ...poses.selectedNodes(workspace)]),
  },
  {
    label: 'Pose the other side alike',
    also: 'mirror selected bones symmetrize',
    applies: isSelected,
    run: (workspace) => poses.mirrorShownPose(workspace, poses.otherSide(workspace)),
  },
];

export const CLIP_COMMANDS: readonly Command[] = [
  ...OWN_CLIP_COMMANDS,
  ...WHOLE_POSE_COMMANDS,
  ...SELECTED_POSE_COMMANDS,
];
