import { useComputed } from '@preact/signals';
import { Repeat, Scan } from 'lucide';
import type { JSX } from 'preact';
import {
  FRAME_RATES,
  setFrameRate,
  canSetEnd,
  setEnd,
  setLoopEnd,
  SPEEDS,
  toggleLoop,
} from '../../app/timeline/playback.ts';
import { frameText } from '../../model/frames.ts';
import { NumberInput } from '../widgets/inputs.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { originOf } from './scale.ts';

/** The time in seconds, the frame rate, the speed and the loop range. */
export function PlaybackSettings(): JSX.Element {
  const workspace = useWorkspace();
  const { playhead } = workspace.editor;
  const { window } = workspace.sheet;
  const rate = playhead.rate.value;
  const rates = [...new Set([...FRAME_RATES, rate])].sort((a, b) => a - b);
  return (
    <div class="cluster playback">
      <Clock />
      <select
        aria-label="Frames a second"
        title="The frame rate. Changing it moves no key."
        value={rate}
        onChange={({ currentTarget }) => setFrameRate(workspace, Number(currentTarget.value))}
      >
        {rates.map((one) => (
          <option value={one}>{one} fps</option>
        ))}
      </select>
      <select
        aria-label="Playback speed"
        title="Playback speed"
        value={playhead.speed.value}
        onChange={({ currentTarget }) => (playhead.speed.value = Number(currentTarget.value))}
      >
        {SPEEDS.map((speed) => (
          <option value={speed}>{speed}×</option>
        ))}
      </select>
      <LoopRange />
      {window.isZoomed.value && (
        <Button label="Show the whole timeline" icon={Scan} onClick={() => window.showAll()} />
      )}
    </div>
  );
}

function Clock(): JSX.Element {
  const workspace = useWorkspace();
  const { playhead } = workspace.editor;
  const { span } = workspace.sheet.window;
  const now = useComputed(() => (playhead.time.value - originOf(playhead, span.value)).toFixed(2));
  const hasOwnEnd = useComputed(() => canSetEnd(workspace.editor)).value;
  const end = (span.value.end - originOf(playhead, span.value)).toFixed(2);
  return (
    <span class="clock">
      <b>{now}</b> /{' '}
      {hasOwnEnd ? (
        <NumberInput label="End in seconds" shown={end} onType={(seconds) => setEnd(workspace, seconds)} />
      ) : (
        end
      )}{' '}
      s
    </span>
  );
}

function LoopRange(): JSX.Element {
  const workspace = useWorkspace();
  const { playhead } = workspace.editor;
  const { loop } = playhead;
  const rate = playhead.rate.value;
  return (
    <>
      <Button
        label="Loop range"
        icon={Repeat}
        hint="Play only a range of frames. Shift+I and Shift+O put its ends at the playhead."
        pressed={loop !== undefined}
        disabled={!playhead.canLoop}
        onClick={() => toggleLoop(workspace)}
      />
      {loop &&
        (['start', 'end'] as const).map((which) => (
          <NumberInput
            label={`Loop ${which}`}
            shown={frameText(loop[which], rate)}
            onType={(frame) => setLoopEnd(playhead, which, frame / rate)}
          />
        ))}
    </>
  );
}
