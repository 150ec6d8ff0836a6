import { testPosesOf } from '../../evaluate/test-clip.ts';
import { recognize } from '../../humanoid/recognize.ts';
import { InputError } from '../../model/input-error.ts';
import { keySelection } from '../keying.ts';
import { deleteAtPlayhead } from '../timeline/key-actions.ts';
import { stepKey } from '../timeline/key-cursor.ts';
import {
  FRAME_RATES,
  setFrameRate,
  setLoopEnd,
  SPEEDS,
  toggleLoop,
  togglePlay,
} from '../timeline/playback.ts';
import type { Workspace } from '../workspace.ts';
import { inRow, type Command } from './command.ts';

const inTimeline = (focus: Element): boolean => focus.matches('.key-area');

function showTestPoses({ editor }: Workspace): void {
  const doc = editor.doc.value;
  if (testPosesOf(doc).length === 0)
    throw new InputError(`The test poses need a humanoid. ${recognize(doc).fault}`);
  editor.playhead.choose('test');
}

function goToEnd({ editor: { playhead } }: Workspace, which: 'start' | 'end'): void {
  playhead.play(false);
  playhead.seek((playhead.loop ?? playhead.span)[which]);
}

function loopAtPlayhead({ editor: { playhead } }: Workspace, which: 'start' | 'end'): void {
  setLoopEnd(playhead, which, playhead.time.value);
}

function toggleDopeSheet({ editor, display, sheet }: Workspace): void {
  display.layout.showsDopeSheet.value = !sheet.showsRows.value;
  display.enter('pose');
  editor.playhead.rigged();
}

export const TIME_COMMANDS: readonly Command[] = [
  {
    label: 'Play or pause',
    keys: ['Space'],
    run: ({ editor: { playhead } }) => togglePlay(playhead),
  },
  ...inRow('Step one frame', [
    { label: 'Previous frame', keys: ['←'], run: ({ editor }) => editor.playhead.step(-1) },
    { label: 'Next frame', keys: ['→'], run: ({ editor }) => editor.playhead.step(1) },
  ]),
  ...inRow('Previous and next key', [
    { label: 'Previous key', keys: ['↓'], run: (workspace) => stepKey(workspace, -1) },
    { label: 'Next key', keys: ['↑'], run: (workspace) => stepKey(workspace, 1) },
  ]),
  ...inRow('First and last frame', [
    {
      label: 'First frame',
      keys: ['Ctrl+↓'],
      also: 'start rewind',
      run: (workspace) => goToEnd(workspace, 'start'),
    },
    { label: 'Last frame', keys: ['Ctrl+↑'], also: 'end', run: (workspace) => goToEnd(workspace, 'end') },
  ]),
  { label: 'Loop range', also: 'preview playback', run: toggleLoop },
  ...inRow('Loop from and to the playhead', [
    {
      label: 'Loop from here',
      keys: ['Shift+I'],
      also: 'in point',
      run: (workspace) => loopAtPlayhead(workspace, 'start'),
    },
    {
      label: 'Loop to here',
      keys: ['Shift+O'],
      also: 'out point',
      run: (workspace) => loopAtPlayhead(workspace, 'end'),
    },
  ]),
  { label: 'Dope sheet', keys: ['Shift+T'], also: 'keys rows channels tracks', run: toggleDopeSheet },
  ...inRow('Zoom the timeline, while it has the focus', [
    {
      label: 'Zoom the timeline in',
      keys: ['='],
      claims: inTimeline,
      run: ({ sheet }) => sheet.window.zoom(1 / 2),
    },
    {
      label: 'Zoom the timeline out',
      keys: ['-'],
      claims: inTimeline,
      run: ({ sheet }) => sheet.window.zoom(2),
    },
  ]),
  { label: 'Show the whole timeline', also: 'zoom fit', run: ({ sheet }) => sheet.window.showAll() },
  { label: 'Set key', keys: ['K'], also: 'keyframe insert', run: keySelection },
  {
    label: 'Delete key',
    keys: ['Shift+K'],
    run: deleteAtPlayhead,
  },
  { label: 'Bind pose', also: 'rest', run: ({ editor }) => editor.playhead.choose('bind') },
  { label: 'Default pose', run: ({ editor }) => editor.playhead.choose('default') },
  { label: 'Test poses', also: 'squat fist kick calisthenics', run: showTestPoses },
  { label: 'Range of motion', also: 'sweep rom', run: ({ editor }) => editor.playhead.choose('sweep') },
  ...SPEEDS.map((speed): Command => ({
    label: `Playback speed ${speed}×`,
    also: 'slow fast',
    run: ({ editor }) => (editor.playhead.speed.value = speed),
  })),
  ...FRAME_RATES.map((rate): Command => ({
    label: `${rate} frames a second`,
    also: 'frame rate fps',
    run: (workspace) => setFrameRate(workspace, rate),
  })),
];
