import type { JSX } from 'preact';
import { cssColor, RAMP, ZERO_COLOR } from '../../gpu/colors.ts';
import { leastDistance } from '../../gpu/frame.ts';
import { STATES } from '../../model/rig.ts';
import { STATE_NAMES, figure } from '../../model/words.ts';
import { Button, Group } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

/** The ramp between two of its values, with evenly spaced labels, and the colour of exactly zero beside it. */
function Ramp({
  from,
  to,
  labels,
  zero,
}: {
  from: number;
  to: number;
  labels: string[];
  zero: string;
}): JSX.Element {
  const stops = RAMP.map(([value, color]) => `${cssColor(color)} ${(100 * (value - from)) / (to - from)}%`);
  return (
    <>
      <div class="ramp">
        <i style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
        <div>
          {labels.map((label) => (
            <span>{label}</span>
          ))}
        </div>
      </div>
      <div class="ramp zero">
        <i style={{ background: cssColor(ZERO_COLOR) }} />
        {zero}
      </div>
    </>
  );
}

export function Legend(): JSX.Element | null {
  const { editor, display } = useWorkspace();
  const { bone, map } = editor.selection;
  const view = display.view.value;
  const least = 1000 * leastDistance(editor.committed.value.model);
  if (view === 'shaded') return null;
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
          <Ramp from={-1} to={1.5} labels={['−1', '−0.5', '0', '0.5', '1', '1.5']} zero="none" />
        </>
      )}
      {view === 'total' && (
        <>
          <p>Total weight</p>
          <Ramp from={-1} to={1} labels={['0', '0.5', '1', '1.5', '2']} zero="exactly 1" />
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
                pressed={display.reference.value === state}
                onClick={() => (display.reference.value = state)}
              />
            ))}
          </Group>
          <Ramp from={0} to={1} labels={[1, 10, 100, 1000].map((step) => figure(step * least))} zero="less" />
        </>
      )}
    </div>
  );
}

/** Why the selection has no map or weight to show. */
function whyEmpty(bone: string | undefined, map: string | undefined): string {
  if (bone !== undefined) return `${bone} has no map`;
  return map ? `No bone uses ${map}` : 'Select a bone';
}
