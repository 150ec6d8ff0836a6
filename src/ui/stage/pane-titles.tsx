import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatLength, STATE_NAMES } from '../../model/words.ts';
import { paneTitle } from '../../viewport/pane-title.ts';
import { useWorkspace } from '../workspace-context.ts';

/** A smaller gap, in metres, is rounding. */
const NO_GAP = 1e-5;

export function PaneTitles(): JSX.Element {
  const { checks, skinnings } = useWorkspace();
  return (
    <div class="panes">
      {skinnings.value.map((skinning, pane) => {
        const { letter, source, rule } = paneTitle(skinning);
        const name = skinning.engine ? 'engine' : skinning.state;
        return (
          <div class="pane" key={name} data-state={name}>
            <h2>
              <b>{letter}</b>
              <span>
                {source} <small>{rule}</small>
              </span>
            </h2>
            {name === 'c' && checks.normalized.value && <p>Same as B: the weights sum to 1</p>}
            {skinning.engine && <EngineGap pane={pane} from={STATE_NAMES[skinning.state].letter} />}
          </div>
        );
      })}
    </div>
  );
}

function EngineGap({ pane, from }: { pane: number; from: string }): JSX.Element {
  const { engineGaps, editor } = useWorkspace();
  const { source, time, playing } = editor.playhead;
  // Readings that came before the latest edit or seek are of another picture. Playback keeps showing the latest.
  const subject = [editor.doc.value, source.value, playing.value || time.value];
  const outdated = useMemo(() => engineGaps.peek(), subject);
  const gap = engineGaps.value === outdated ? NaN : (engineGaps.value.get(pane) ?? NaN);
  if (Number.isNaN(gap)) return <p>Measuring the distance from {from}…</p>;
  return (
    <p>
      {gap < NO_GAP ? 'No distance' : <b>Up to {formatLength(gap)}</b>} from {from} in this pose
    </p>
  );
}
