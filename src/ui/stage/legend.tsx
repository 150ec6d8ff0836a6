import { Image } from 'lucide';
import type { JSX } from 'preact';
import { samePane, statePane, THREE_STATES } from '../../app/panes/choice.ts';
import { leastDistance } from '../../gpu/frame.ts';
import { totalStops, UNIT_RANGE, weightStops } from '../../gpu/ramp.ts';
import { STATES } from '../../model/rig.ts';
import { STATE_NAMES, figure } from '../../model/words.ts';
import { paneName } from '../../viewport/pane-title.ts';
import { Ramp } from './ramp.tsx';
import { Button, Group } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function Legend(): JSX.Element | null {
  const { editor, display, weightViews, comparison } = useWorkspace();
  const { bone, map } = editor.selection;
  const view = display.view.value;
  const { overTexture } = weightViews;
  const range = weightViews.range.value;
  const least = 1000 * leastDistance(editor.committed.value.model);
  if (view === 'shaded') return null;
  const reference = display.panes.reference.value;
  const subject = view === 'map' ? map.value : bone.value?.name;
  return (
    <div class="floating legend" role="group" aria-label="Legend">
      {(view === 'map' || view === 'weight') && (
        <>
          <p>
            {subject === undefined
              ? whyEmpty(bone.value?.name, map.value)
              : `${view === 'map' ? 'Map' : 'Weight of'} ${subject}`}
          </p>
          <Ramp stops={weightStops(range)} range={range} neutral="none" />
        </>
      )}
      {view === 'total' && (
        <>
          <p>Total weight</p>
          <Ramp stops={totalStops(range)} range={range} neutral="exactly 1" />
        </>
      )}
      {view === 'bones' && (
        <p class="wide">
          Each bone has its colour in the list. Weights mix them, and weight left at rest is dark.
        </p>
      )}
      {view === 'distance' && (
        <>
          <p>Millimetres from</p>
          <Group label="Distance from">
            {STATES.map((state) => (
              <Button
                label={STATE_NAMES[state].letter}
                pressed={samePane(reference, statePane(state))}
                onClick={() => display.panes.chooseReference(statePane(state))}
              />
            ))}
            {!THREE_STATES.some((pane) => samePane(pane, reference)) && (
              <Button
                label={paneName(comparison.skinningOf(reference), comparison.captionOf(reference))}
                pressed
                onClick={() => display.panes.chooseReference(reference)}
              />
            )}
          </Group>
          <Ramp
            stops={weightStops(UNIT_RANGE)}
            range={UNIT_RANGE}
            labels={[1, 10, 100, 1000].map((step) => figure(step * least))}
            neutral="less"
          />
        </>
      )}
      {(view === 'stretch' || view === 'volume') && (
        <>
          <p>{view === 'stretch' ? 'Edges longer by' : 'Volume lost'}</p>
          <Ramp
            stops={weightStops(UNIT_RANGE)}
            range={UNIT_RANGE}
            labels={['1%', '50%', view === 'stretch' ? '100%+' : '100%']}
            neutral="less"
          />
        </>
      )}
      <Button
        label="Over the texture"
        icon={Image}
        hint="Show the texture through these colours (Shift+U)"
        pressed={overTexture.value}
        onClick={() => (overTexture.value = !overTexture.value)}
      />
    </div>
  );
}

/** Why the selection has no map or weight to show. */
function whyEmpty(bone: string | undefined, map: string | undefined): string {
  if (bone !== undefined) return `${bone} has no map`;
  return map ? `No bone uses ${map}` : 'Select a bone';
}
