import { useComputed } from '@preact/signals';
import { Pause, Play } from 'lucide';
import type { JSX } from 'preact';
import { lerp } from '../math/scalar.ts';
import { bonesOf } from '../model/bones.ts';
import { FRAMES_PER_SECOND } from './commands.ts';
import { Button, plural } from './widgets.tsx';
import { useWorkspace } from './workspace.ts';

export function Timeline(): JSX.Element {
  const { editor } = useWorkspace();
  const { playhead } = editor;
  const { start, end } = playhead.span;
  const playing = playhead.playing.value;
  const clock = useComputed(() => playhead.time.value.toFixed(2));
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void =>
    playhead.choose(
      select.value === 'bind' || select.value === 'default' ? select.value : Number(select.value),
    );
  return (
    <footer class="timeline">
      <select aria-label="Clip" value={String(playhead.source.value)} onChange={choose}>
        <option value="bind">Bind pose</option>
        <option value="default">Default pose</option>
        {editor.committed.value.model.clips.map(({ name }, i) => (
          <option value={String(i)}>{name}</option>
        ))}
      </select>
      <Button
        label={playing ? 'Pause' : 'Play'}
        icon={playing ? Pause : Play}
        hint="Play or pause (Space)"
        disabled={end <= start}
        onClick={() => playhead.play(!playing)}
      />
      <Ruler start={start} end={end} />
      <span class="clock">
        <b>{clock}</b> / {end.toFixed(2)} s
      </span>
      <Status />
    </footer>
  );
}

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

function Ruler({ start, end }: { start: number; end: number }): JSX.Element {
  const { playhead } = useWorkspace().editor;
  const left = (time: number): string => `left: ${(100 * (time - start)) / (end - start || 1)}%`;
  const needle = useComputed(() => {
    const span = playhead.span;
    return `left: ${(100 * (playhead.time.value - span.start)) / (span.end - span.start || 1)}%`;
  });
  const scrub = (event: PointerEvent): void => {
    const ruler = event.currentTarget as HTMLElement;
    if (event.type === 'pointerdown') ruler.setPointerCapture(event.pointerId);
    if (!ruler.hasPointerCapture(event.pointerId)) return;
    const box = ruler.getBoundingClientRect();
    playhead.play(false);
    playhead.seek(
      Math.round(lerp(start, end, (event.clientX - box.left) / box.width) * FRAMES_PER_SECOND) /
        FRAMES_PER_SECOND,
    );
  };
  return (
    <div class="ruler" role="group" aria-label="Timeline" onPointerDown={scrub} onPointerMove={scrub}>
      {ticksBetween(start, end).map((time) => (
        <span class="tick" style={left(time)}>
          {time}
        </span>
      ))}
      {end > start && <i class="needle" style={needle} />}
    </div>
  );
}

function Status(): JSX.Element {
  const { editor, files } = useWorkspace();
  const doc = editor.committed.value;
  const { kind } = files.autosave.status.value;
  const keeping =
    kind === 'failed'
      ? 'Autosave is off'
      : !editor.unsaved.value
        ? ''
        : kind === 'kept'
          ? 'Autosaved'
          : 'Autosaving…';
  return (
    <div class="status">
      <p>
        <b title={doc.model.name}>{doc.model.name}</b>
        <span class={kind}>{keeping}</span>
      </p>
      {doc.model.name &&
        `${plural(doc.model.vertexCount, 'vertex', 'vertices')} · ${plural(bonesOf(doc).all.length, 'bone')}`}
    </div>
  );
}
