import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { describeGap } from '../../viewport/gap-words.ts';
import { useWorkspace } from '../workspace-context.ts';

/** How far a pane is from what it is measured against, if it is measured. */
export function PaneGap({ pane }: { pane: number }): JSX.Element | null {
  const { gaps, editor, comparison, display } = useWorkspace();
  const { source, time, playing, shapes } = editor.playhead;
  const panes = comparison.panes.value;
  const view = display.view.value;
  const chosen = comparison.reference.value;
  // Readings that came before the latest edit or seek are of another picture. Playback keeps showing the latest.
  const moment = [source.value, playing.value || time.value, shapes.values.value];
  const outdated = useMemo(() => gaps.peek(), [panes, chosen, view === 'distance', ...moment]);
  const shown = panes[pane];
  const fitStatus = shown && comparison.fits.statusOf(shown);
  if (fitStatus) return <p>{fitStatus}</p>;
  const gap = gaps.value === outdated ? undefined : gaps.value[pane];
  const described =
    shown && describeGap({ view, reference: chosen, other: comparison.other.value }, shown, gap);
  if (!described) return null;
  const { largest, words, mean } = described;
  return (
    <p class={gap && 'gap'} title={gap && 'In this pose, over the vertices that are shown'}>
      {largest ? (
        <>
          <span>
            <b>{largest}</b> {words}
          </span>{' '}
          <span>{mean}</span>
        </>
      ) : (
        words
      )}
    </p>
  );
}
