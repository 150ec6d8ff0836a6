import { frontOf } from '../../evaluate/facing.ts';
import { isLit, VIEWS } from '../../gpu/frame.ts';
import { frameSelection } from '../actions.ts';
import type { Mode } from '../display.ts';
import { openBenchmark } from '../graphics.ts';
import { idsOf } from '../panes/options.ts';
import { BACKDROP_OPTIONS, LIGHT_OPTIONS } from '../studio.ts';
import { VIEW_NAMES } from '../../viewport/view-names.ts';
import type { Workspace } from '../workspace.ts';
import { downloadReport } from '../work/download-report.ts';
import { inRow, toggles, type Command } from './command.ts';
import { PANE_COMMANDS } from './panes.ts';
import { SHAPE_COMMANDS } from './shapes.ts';

const CAMERA_STEP = Math.PI / 12;
const ZOOM_STEP = 1.25;

const enter = (mode: Mode, label: string, key: string): Command => ({
  label,
  keys: [key],
  also: 'mode',
  run: ({ display }) => display.enter(mode),
});

function stepView({ display: { view } }: Workspace, by: number): void {
  view.value = VIEWS.at((VIEWS.indexOf(view.value) + by) % VIEWS.length)!;
}

const orbit = (label: string, key: string, across: number, up: number): Command => ({
  label,
  keys: [key],
  run: ({ viewport }) =>
    viewport.framer.moveCamera((camera) => camera.turn(across * CAMERA_STEP, up * CAMERA_STEP)),
});

const zoom = (label: string, key: string, factor: number): Command => ({
  label,
  keys: [key],
  run: ({ viewport }) => viewport.framer.moveCamera((camera) => camera.zoom(factor)),
});

/** `yaw` counts from the side that the character faces, toward its left. */
const lookFrom = (side: string, yaw: number, pitch: number, also = ''): Command => ({
  label: `${side} view`,
  also: `camera look axis ${also}`,
  run({ viewport, editor }) {
    const front = frontOf(editor.doc.value);
    viewport.framer.lookAlong(front + yaw, pitch);
  },
});

export const VIEW_COMMANDS: readonly Command[] = [
  ...inRow('Pose, Paint, Inspect', [
    enter('pose', 'Pose', 'O'),
    enter('paint', 'Paint', 'P'),
    enter('inspect', 'Inspect', 'I'),
  ]),
  ...PANE_COMMANDS,
  {
    label: 'Checks',
    keys: ['Q'],
    also: 'findings faults fix report',
    run: ({ display }) => display.showTab(display.tab.value === 'checks' ? 'details' : 'checks'),
  },
  {
    label: 'Save a report',
    also: 'checks findings html print',
    run: (workspace) => void downloadReport(workspace),
  },
  {
    label: 'Find the worst poses',
    also: 'scan search',
    run({ display, checks }) {
      display.showTab('checks');
      void checks.search();
    },
  },
  ...inRow('Next and previous view', [
    { label: 'Next view', keys: ['V'], run: (workspace) => stepView(workspace, 1) },
    { label: 'Previous view', keys: ['Shift+V'], run: (workspace) => stepView(workspace, -1) },
  ]),
  ...VIEWS.map((name): Command => ({
    label: `${VIEW_NAMES[name].label} view`,
    also: VIEW_NAMES[name].hint,
    run: ({ display }) => (display.view.value = name),
  })),
  {
    label: 'Weights over the texture',
    keys: ['Shift+U'],
    also: 'material overlay',
    run({ display: { view }, weightViews: { overTexture } }) {
      overTexture.value = isLit(view.value) || !overTexture.value;
      if (isLit(view.value)) view.value = 'weight';
    },
  },
  ...idsOf(LIGHT_OPTIONS).map((light): Command => ({
    label: `${LIGHT_OPTIONS[light].label} light`,
    also: 'lighting environment',
    run: ({ display }) => (display.studio.light.value = light),
  })),
  ...idsOf(BACKDROP_OPTIONS).map((backdrop): Command => ({
    label: `${BACKDROP_OPTIONS[backdrop].label} backdrop`,
    also: 'background',
    run: ({ display }) => (display.studio.backdrop.value = backdrop),
  })),
  ...SHAPE_COMMANDS,
  { label: 'Wireframe', keys: ['Z'], run: toggles(({ display }) => display.wireframe) },
  { label: 'Skeleton', keys: ['X'], run: toggles(({ display }) => display.skeleton) },
  { label: 'Frame time', keys: ['Shift+F'], also: 'fps', run: toggles(({ display }) => display.frameTime) },
  {
    label: 'Graphics',
    also: 'gpu adapter software slow adaptive resolution',
    run: ({ dialog }) => (dialog.value = 'graphics'),
  },
  { label: 'Run the benchmark', also: 'gpu speed fps', run: ({ editor }) => openBenchmark(editor) },
  ...inRow('Left and right panel', [
    { label: 'Left panel', keys: ['T'], also: 'outliner', run: toggles(({ display }) => display.leftPanel) },
    {
      label: 'Right panel',
      keys: ['N'],
      also: 'inspector',
      run: toggles(({ display }) => display.rightPanel),
    },
  ]),
  { label: 'Frame the selection', keys: ['F'], also: 'focus', run: frameSelection },
  { label: 'Frame the character', keys: ['Home'], run: ({ viewport }) => viewport.framer.frame() },
  {
    label: 'Orthographic or perspective',
    keys: ['U'],
    also: 'camera projection parallel',
    run: ({ viewport }) => viewport.framer.toggleProjection(),
  },
  lookFrom('Front', 0, 0),
  lookFrom('Back', Math.PI, 0),
  lookFrom('Left side', Math.PI / 2, 0, 'profile'),
  lookFrom('Right side', -Math.PI / 2, 0, 'profile'),
  lookFrom('Top', 0, Math.PI / 2, 'above'),
  lookFrom('Bottom', 0, -Math.PI / 2, 'below'),
  ...inRow('Orbit', [
    orbit('Orbit left', 'Shift+←', -1, 0),
    orbit('Orbit right', 'Shift+→', 1, 0),
    orbit('Orbit up', 'Shift+↑', 0, 1),
    orbit('Orbit down', 'Shift+↓', 0, -1),
  ]),
  ...inRow('Zoom in and out', [zoom('Zoom in', '=', 1 / ZOOM_STEP), zoom('Zoom out', '-', ZOOM_STEP)]),
];
