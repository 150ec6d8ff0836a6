import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { FrameTimes } from '../../gpu/frame-timer.ts';
import { useWorkspace } from '../workspace-context.ts';

const STAGES = {
  solve: 'The clip, keys and constraints, on the CPU',
  skin: 'Weights, morphs and skinning for all panes, on the GPU',
  draw: 'The shadows and the panes, on the GPU',
} satisfies Record<keyof FrameTimes, string>;

const format = (time: number | undefined): string =>
  time === undefined ? '–' : time.toFixed(time < 1 ? 2 : 1);

/** Where the time of the latest frame went. */
export function FrameTime(): JSX.Element {
  const { viewport } = useWorkspace();
  const times = useSignal<FrameTimes | undefined>(undefined);
  useEffect(() => {
    viewport.timeFrames((latest) => (times.value = latest));
    return () => viewport.timeFrames(undefined);
  }, [viewport, times]);
  const { solve, skin, draw } = times.value ?? {};
  const stages = Object.keys(STAGES) as (keyof FrameTimes)[];
  return (
    <div class="floating frame-time" role="group" aria-label="Frame time">
      <p title={times.value && skin === undefined ? 'This GPU offers no clock' : undefined}>
        Frame <b>{format(skin === undefined ? undefined : solve! + skin + draw!)}</b> ms
      </p>
      {stages.map((stage) => (
        <p title={STAGES[stage]}>
          {stage} <b>{format(times.value?.[stage])}</b>
        </p>
      ))}
    </div>
  );
}
