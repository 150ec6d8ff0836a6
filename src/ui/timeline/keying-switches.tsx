import { CircleDot, Layers } from 'lucide';
import type { JSX } from 'preact';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** The switches that say where a drag or a typed value goes. */
export function KeyingSwitches(): JSX.Element {
  const { autoKey, allClips } = useWorkspace().editor.playhead;
  return (
    <div class="cluster">
      <Button
        label="Auto-key"
        icon={CircleDot}
        hint="Auto-key (Alt+K). On, a change sets a key. Off, keys stay as they are until you press K."
        pressed={autoKey.value}
        onClick={() => (autoKey.value = !autoKey.value)}
      />
      <Button
        label="All clips"
        icon={Layers}
        hint="All clips. On, a change goes to every clip that has no keys for it."
        pressed={allClips.value}
        onClick={() => (allClips.value = !allClips.value)}
      />
    </div>
  );
}
