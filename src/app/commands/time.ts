import { deleteKeys } from '../../edits/key-edits.ts';
import { testPosesOf } from '../../evaluate/test-clip.ts';
import { recognize } from '../../humanoid/recognize.ts';
import { InputError } from '../../model/input-error.ts';
import { sameTime } from '../../model/keys.ts';
import { keySelection } from '../keying.ts';
import { columnAtPlayhead, keyTimes } from '../shown-keys.ts';
import type { Workspace } from '../workspace.ts';
import { inRow, type Command } from './command.ts';

function stepKey(workspace: Workspace, direction: 'previous' | 'next'): void {
  const { playhead } = workspace.editor;
  const { time } = playhead.settle();
  const others = keyTimes(workspace).filter((other) => !sameTime(other, time));
  const found =
    direction === 'next' ? others.find((other) => other > time) : others.findLast((other) => other < time);
  playhead.seek(found ?? time);
}

function showTestPoses({ editor }: Workspace): void {
  const doc = editor.doc.value;
  if (testPosesOf(doc).length === 0)
    throw new InputError(`The test poses need a humanoid. ${recognize(doc).fault}`);
  editor.playhead.choose('test');
}

export const TIME_COMMANDS: readonly Command[] = [
  {
    label: 'Play or pause',
    keys: ['Space'],
    run: ({ editor: { playhead } }) => playhead.play(!playhead.playing.value),
  },
  ...inRow('Step one frame', [
    { label: 'Previous frame', keys: ['←'], run: ({ editor }) => editor.playhead.step(-1) },
    { label: 'Next frame', keys: ['→'], run: ({ editor }) => editor.playhead.step(1) },
  ]),
  ...inRow('Previous and next key', [
    { label: 'Previous key', keys: ['↓'], run: (workspace) => stepKey(workspace, 'previous') },
    { label: 'Next key', keys: ['↑'], run: (workspace) => stepKey(workspace, 'next') },
  ]),
  { label: 'Set key', keys: ['K'], also: 'keyframe insert', run: keySelection },
  {
    label: 'Delete key',
    keys: ['Shift+K'],
    run: (workspace) => workspace.edit('Delete key', deleteKeys(columnAtPlayhead(workspace))),
  },
  { label: 'Bind pose', also: 'rest', run: ({ editor }) => editor.playhead.choose('bind') },
  { label: 'Default pose', run: ({ editor }) => editor.playhead.choose('default') },
  { label: 'Test poses', also: 'squat fist kick calisthenics', run: showTestPoses },
  { label: 'Range of motion', also: 'sweep rom', run: ({ editor }) => editor.playhead.choose('sweep') },
];
