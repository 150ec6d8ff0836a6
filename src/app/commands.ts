// Every key that the page answers to. The list of keys is drawn from here.
import { PAINT_TOOLS } from '../tools/paint-settings.ts';
import { deleteSelection, resetSelection, frameSelection } from './actions.ts';
import { FRAMES_PER_SECOND } from '../editor/playhead.ts';
import { deleteKeys } from '../edits/keys.ts';
import { VIEWS } from '../gpu/frame.ts';
import { sameTime } from '../model/keys.ts';
import { STATES } from '../model/rig.ts';
import { STATE_NAMES } from '../model/words.ts';
import { columnAtPlayhead, keySelection, keyTimes } from './keying.ts';
import type { Workspace } from './workspace.ts';

const CAMERA_STEP = Math.PI / 12;
const RADIUS_STEP = 1.15;

export interface Command {
  /** Such as "Ctrl+Shift+Z". Ctrl stands for Command too. */
  readonly keys: readonly string[];
  readonly label: string;
  /** `index` says which of the keys it was. */
  run(workspace: Workspace, index: number): void;
}

const command = (keys: string, label: string, run: Command['run']): Command => ({
  keys: keys.split(' '),
  label,
  run,
});

function stepBack({ pointer, files, jobs, editor }: Workspace): void {
  const { selection } = editor;
  if (pointer.cancel() || editor.cancelGesture()) return;
  const job = jobs.shown.value.at(0);
  if (files.progress.value) files.cancelLoading();
  else if (job) job.cancel();
  else if (selection.hasVertices.value) selection.deselectVertices();
  else selection.clear();
}

export const COMMANDS: Record<string, readonly Command[]> = {
  File: [
    command('Ctrl+O', 'Open', ({ files }) => files.choose()),
    command('Ctrl+S', 'Save', ({ saving }) => void saving.save()),
    command('Ctrl+E', 'Export', ({ dialog }) => (dialog.value = 'export')),
    command('Ctrl+Shift+E', 'Share', ({ dialog }) => (dialog.value = 'share')),
    command('Ctrl+Z', 'Undo', ({ editor }) => editor.undo()),
    command('Ctrl+Shift+Z Ctrl+Y', 'Redo', ({ editor }) => editor.redo()),
    command('Escape', 'Cancel, or deselect', stepBack),
    command('?', 'This list', ({ dialog }) => (dialog.value = 'keys')),
  ],
  View: [
    command('O P I', 'Pose, Paint, Inspect', ({ display }, i) =>
      display.enter((['pose', 'paint', 'inspect'] as const)[i]),
    ),
    command(
      STATES.map((state) => STATE_NAMES[state].letter).join(' '),
      'Show or hide a pane',
      ({ display }, i) => display.togglePane(STATES[i]),
    ),
    command('D', 'All three panes', ({ display }) => (display.panes.value = STATES)),
    command('E', 'Engine pane', ({ display, editor }) => display.toggleEngine(editor.doc.value.rig.state)),
    command('Q', 'Checks', ({ display }) => display.showChecks(display.tab.value !== 'checks')),
    command('V Shift+V', 'Next and previous view', ({ display: { view } }, i) => {
      view.value = VIEWS.at((VIEWS.indexOf(view.value) + 1 - 2 * i) % VIEWS.length)!;
    }),
    command('Z', 'Wireframe', ({ display }) => (display.wireframe.value = !display.wireframe.value)),
    command('X', 'Skeleton', ({ display }) => (display.skeleton.value = !display.skeleton.value)),
    command('Shift+F', 'Frame time', ({ display }) => (display.frameTime.value = !display.frameTime.value)),
    command('T N', 'Left and right panel', ({ display }, i) => {
      const panel = [display.leftPanel, display.rightPanel][i];
      panel.value = !panel.value;
    }),
    command('F', 'Frame the selection', frameSelection),
    command('Home', 'Frame the character', ({ viewport }) => viewport.framer.frame()),
    command('Shift+← Shift+→ Shift+↑ Shift+↓', 'Orbit', ({ viewport }, i) =>
      viewport.framer.moveCamera((camera) =>
        camera.turn([-1, 1, 0, 0][i] * CAMERA_STEP, [0, 0, 1, -1][i] * CAMERA_STEP),
      ),
    ),
    command('= -', 'Zoom in and out', ({ viewport }, i) =>
      viewport.framer.moveCamera((camera) => camera.zoom([0.8, 1.25][i])),
    ),
  ],
  Time: [
    command('Space', 'Play or pause', ({ editor: { playhead } }) => playhead.play(!playhead.playing.value)),
    command('← →', 'Step one frame', ({ editor: { playhead } }, i) => {
      playhead.play(false);
      playhead.seek(playhead.frameNear(playhead.time.value + (2 * i - 1) / FRAMES_PER_SECOND));
    }),
    command('↓ ↑', 'Previous and next key', (workspace, i) => {
      const { time } = workspace.editor.playhead.settle();
      const others = keyTimes(workspace).filter((other) => !sameTime(other, time));
      workspace.editor.playhead.seek(
        (i === 0 ? others.findLast((other) => other < time) : others.find((other) => other > time)) ?? time,
      );
    }),
    command('K', 'Set a key', keySelection),
    command('Shift+K', 'Delete the key', (workspace) =>
      workspace.edit('Delete key', deleteKeys(columnAtPlayhead(workspace))),
    ),
  ],
  Pose: [
    command('G R', 'Move and rotate', ({ display, tools }, i) => {
      display.enter('pose');
      tools.pose.setMode(i === 0 ? 'move' : 'rotate');
    }),
    command('L S', 'Local axes, and snapping', ({ tools: { pose } }, i) => {
      const setting = [pose.local, pose.snap][i];
      setting.value = !setting.value;
    }),
    command('H', 'Next handle', ({ tools }) => tools.pose.selectNext()),
    command('Shift+R', 'Reset', resetSelection),
    command('Delete', 'Delete a knot, constraint or control', deleteSelection),
  ],
  Paint: [
    command('1 2 3 4 5 6 7', 'Choose a brush', ({ brush, display }, i) => {
      brush.tool.value = PAINT_TOOLS[i];
      display.enter('paint');
    }),
    command('[ ]', 'Smaller and larger brush', ({ brush }, i) =>
      brush.resize(i === 0 ? 1 / RADIUS_STEP : RADIUS_STEP),
    ),
    command('M', 'Mirror', ({ brush }) => (brush.mirror.value = !brush.mirror.value)),
  ],
};
