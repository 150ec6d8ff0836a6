// The panes, and what floats over them.
import { frameSelection } from '../../app/actions.ts';
import { Bone, Focus, Gauge, Grid3x3 } from 'lucide';
import type { JSX } from 'preact';
import { VIEWS, type View } from '../../gpu/frame.ts';
import { Compass } from './compass.tsx';
import { FrameTime } from './frame-time.tsx';
import { Hint } from './hint.tsx';
import { Legend } from './legend.tsx';
import { PaneTitles } from './pane-titles.tsx';
import { PoseBar } from './pose-bar.tsx';
import { SelectionNote } from './selection-note.tsx';
import { Toasts } from './toasts.tsx';
import { Button, Group, Mount } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './stage.css';

const VIEW_BUTTONS: Record<View, { label: string; hint: string }> = {
  shaded: { label: 'Shaded', hint: 'The character in its own materials' },
  map: { label: 'Map', hint: "The selected bone's raw map, which is the same in every pane" },
  weight: { label: 'Weight', hint: "The selected bone's effective weight in each pane" },
  bones: { label: 'All bones', hint: 'Every bone in its own colour' },
  total: { label: 'Total', hint: 'The sum of all weights' },
  distance: { label: 'Distance', hint: 'How far each vertex is from its place in another state' },
};

export function Stage(): JSX.Element {
  const workspace = useWorkspace();
  const { viewport, display } = workspace;
  const { view, wireframe, skeleton, frameTime } = display;
  return (
    <main class={`stage ${display.mode.value}`}>
      <Mount element={viewport.element} class="viewport-host" />
      <PaneTitles />
      {display.mode.value === 'pose' && <PoseBar />}
      <div class="stage-foot">
        {frameTime.value && <FrameTime />}
        <Hint />
        <SelectionNote />
        <Legend />
        <div class="floating">
          <Group label="View">
            {VIEWS.map((name) => (
              <Button
                {...VIEW_BUTTONS[name]}
                pressed={view.value === name}
                onClick={() => (view.value = name)}
              />
            ))}
          </Group>
          <hr />
          <Button
            label="Wireframe"
            icon={Grid3x3}
            hint="Wireframe (Z)"
            pressed={wireframe.value}
            onClick={() => (wireframe.value = !wireframe.value)}
          />
          <Button
            label="Skeleton"
            icon={Bone}
            hint="Skeleton (X)"
            pressed={skeleton.value}
            onClick={() => (skeleton.value = !skeleton.value)}
          />
          <Button
            label="Frame time"
            icon={Gauge}
            hint="Frame time (Shift+F)"
            pressed={frameTime.value}
            onClick={() => (frameTime.value = !frameTime.value)}
          />
          <Button
            label="Frame"
            icon={Focus}
            hint="Frame the selection (F). Home frames the character."
            onClick={() => frameSelection(workspace)}
          />
        </div>
      </div>
      <Compass />
      <Toasts />
    </main>
  );
}
