// The gizmo's settings, floating over the panes in Pose mode.
import { resetSelection } from '../../app/actions.ts';
import { Axis3d, Magnet, Move, Rotate3d, RotateCcw } from 'lucide';
import type { JSX } from 'preact';
import { useComputed } from '@preact/signals';
import { hasKeys } from '../../edits/handles.ts';
import { takesRig } from '../../evaluate/evaluate.ts';
import { Button, Group } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function PoseBar(): JSX.Element {
  const workspace = useWorkspace();
  const { pose } = workspace.tools;
  const { doc, playhead } = workspace.editor;
  // As text, so that a playing clip does not redraw the bar.
  const state = useComputed(() => {
    const { active } = pose;
    return active
      ? [
          `as-${pose.modeOf(active)}`,
          active.move && 'moves',
          active.turn && 'turns',
          active.reset && 'resets',
          takesRig(playhead.source.value) &&
            (hasKeys(doc.value, playhead.moment, active) ? 'keyed' : 'shared'),
        ].join()
      : '';
  }).value;
  const { local, snap } = pose;
  return (
    <div class="floating pose-bar">
      <Group label="Gizmo">
        <Button
          label="Move"
          icon={Move}
          worded
          hint="Move (G)"
          pressed={state.includes('as-move')}
          disabled={!state.includes('moves')}
          onClick={() => pose.setMode('move')}
        />
        <Button
          label="Rotate"
          icon={Rotate3d}
          worded
          hint="Rotate (R)"
          pressed={state.includes('as-rotate')}
          disabled={!state.includes('turns')}
          onClick={() => pose.setMode('rotate')}
        />
      </Group>
      <hr />
      <Button
        label="Local"
        icon={Axis3d}
        worded
        hint="Use its own axes, not the world's (L)"
        pressed={local.value}
        onClick={() => (local.value = !local.value)}
      />
      <Button
        label="Snap"
        icon={Magnet}
        hint="Snap (S). Ctrl does the opposite while you drag."
        pressed={snap.value}
        onClick={() => (snap.value = !snap.value)}
      />
      <Button
        label="Reset"
        icon={RotateCcw}
        hint="Reset the selected bone or handle (Shift+R)"
        disabled={!state.includes('resets')}
        onClick={() => resetSelection(workspace)}
      />
      {state.includes('keyed') && (
        <p class="scope keyed" title="It has keys on this clip, so a drag sets a key here.">
          Keying this clip
        </p>
      )}
      {state.includes('shared') && (
        <p
          class="scope"
          title="It has no keys on this clip, so a drag changes every clip. Press K first to keep to this one."
        >
          Editing all clips
        </p>
      )}
    </div>
  );
}
