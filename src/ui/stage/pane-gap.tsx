import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { leastDistance, referenceOf } from '../../gpu/frame.ts';
import { formatLength } from '../../model/words.ts';
import { paneName } from '../../viewport/pane-title.ts';
import { useWorkspace } from '../workspace-context.ts';

/** A gap that is smaller than this share of the least that Distance colours is rounding. */
const ROUNDING = 0.1;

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
  const reference = shown && referenceOf({ view, reference: chosen }, shown);
  if (!reference) return view === 'distance' ? <p>The reference</p> : null;

  const from = paneName(reference, view === 'distance' ? reference.caption : undefined);
  const gap = gaps.value === outdated ? undefined : gaps.value[pane];
  if (reference.doc.model !== shown.doc.model) return <p>Its vertices are not those of {from}</p>;
  if (!gap) return <p>Measuring the distance from {from}…</p>;
  const isRounding = gap.largest < ROUNDING * leastDistance(shown.doc.model);
  return (
    <p class="gap" title="In this pose, over the vertices that are shown">
      {isRounding ? (
        `No distance from ${from}`
      ) : (
        <>
          <span>
            <b>Up to {formatLength(gap.largest)}</b> from {from},
          </span>{' '}
          <span>mean {formatLength(gap.mean)}</span>
        </>
      )}
    </p>
  );
}
