import { useComputed } from '@preact/signals';
import { Pause, Play } from 'lucide';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Status } from './status.tsx';
import type { Playhead } from '../../editor/playhead.ts';
import { setRig } from '../../edits/settings.ts';
import { describeMoment } from '../../evaluate/describe-moment.ts';
import { isSweep, type Span } from '../../evaluate/evaluate.ts';
import { testPosesOf } from '../../evaluate/test-clip.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { MAX_DURATION } from '../../model/rig.ts';
import { ClipChooser } from './clip-chooser.tsx';
import { KeyControls, KeyMarks } from './key-marks.tsx';
import { PoseRow } from './pose-row.tsx';
import { NumberInput } from '../widgets/inputs.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './timeline.css';

export function Timeline(): JSX.Element {
  const { editor, display, edit } = useWorkspace();
  const { playhead } = editor;
  const { start, end } = playhead.span;
  const playing = playhead.playing.value;
  const source = playhead.source.value;
  const isHumanoid = testPosesOf(editor.committed.value).length > 0;
  const clock = useComputed(() => (playhead.time.value - originOf(playhead)).toFixed(2));
  const setLength = (seconds: number): void => {
    edit('Length', setRig({ duration: clamp(seconds, 0.1, MAX_DURATION) }));
    playhead.seek(playhead.time.value);
  };
  return (
    <footer class="timeline">
      {source === 'test' && isHumanoid && <PoseRow />}
      <ClipChooser />
      <Button
        label={playing ? 'Pause' : 'Play'}
        icon={playing ? Pause : Play}
        hint="Play or pause (Space)"
        disabled={!playing && !playhead.canPlay}
        onClick={() => playhead.play(!playing)}
      />
      <Ruler start={start} end={end} />
      <span class="clock">
        <b>{clock}</b> /{' '}
        {source === 'default' ? (
          <NumberInput label="Length in seconds" shown={end.toFixed(2)} onType={setLength} />
        ) : (
          (end - originOf(playhead)).toFixed(2)
        )}{' '}
        s
      </span>
      {display.mode.value === 'pose' && <KeyControls />}
      <Status />
    </footer>
  );
}

/** The time that is shown as 0. A joint that repeats alone counts its own seconds. */
const originOf = (playhead: Playhead): number =>
  playhead.source.value === 'joint' ? playhead.span.start : 0;

/** Round times, about ten of them. */
function ticksBetween(start: number, end: number): number[] {
  if (end <= start) return [];
  const rough = (end - start) / 10;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough)!;
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.ceil(end / step - 0.3) - first }, (_, i) =>
    Number(((first + i) * step).toPrecision(6)),
  );
}

const leftOf = (time: number, { start, end }: Span): string =>
  `left: ${(100 * (time - start)) / (end - start || 1)}%`;

function Ruler({ start, end }: Span): JSX.Element {
  const { editor, display } = useWorkspace();
  const { playhead } = editor;
  const ruler = useRef<HTMLDivElement>(null);
  const left = (time: number): string => leftOf(time, { start, end });
  const needle = useComputed(() => leftOf(playhead.time.value, playhead.span));
  const swept = useComputed(() => describeMoment(editor.doc.value, playhead.moment));
  const origin = originOf(playhead);
  const timeAt = (clientX: number): number => {
    const box = ruler.current!.getBoundingClientRect();
    return playhead.frameNear(lerp(start, end, (clientX - box.left) / box.width));
  };
  const scrub = ({ type, pointerId, clientX }: PointerEvent): void => {
    if (type === 'pointerdown') ruler.current!.setPointerCapture(pointerId);
    if (!ruler.current!.hasPointerCapture(pointerId)) return;
    playhead.play(false);
    playhead.seek(timeAt(clientX));
  };
  return (
    <div
      ref={ruler}
      class="ruler"
      role="group"
      aria-label="Timeline"
      onPointerDown={scrub}
      onPointerMove={scrub}
    >
      {ticksBetween(start - origin, end - origin).map((time) => (
        <span class="tick" style={left(origin + time)}>
          {time}
        </span>
      ))}
      {isSweep(playhead.source.value) && <span class="sweep">{swept}</span>}
      {end > start && <i class="needle" style={needle} />}
      {display.mode.value === 'pose' && <KeyMarks left={left} timeAt={timeAt} />}
    </div>
  );
}
