import { ArrowLeftRight } from 'lucide';
import type { JSX } from 'preact';
import { Icon } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** A pointer holds it down. The keyboard and a screen reader switch it on and off. */
export function FlipButton(): JSX.Element {
  const { comparison } = useWorkspace();
  const isFlipped = comparison.isFlipped.value;
  return (
    <button
      type="button"
      class="button square flip"
      aria-label="Flip to the reference, and back"
      title="Hold to see the reference (\)"
      aria-pressed={isFlipped}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        comparison.flip(true);
      }}
      onPointerUp={() => comparison.flip(false)}
      onPointerCancel={() => comparison.flip(false)}
      onContextMenu={(event) => event.preventDefault()}
      onClick={(event) => event.detail === 0 && comparison.flip(!isFlipped)}
    >
      <Icon of={ArrowLeftRight} />
    </button>
  );
}
