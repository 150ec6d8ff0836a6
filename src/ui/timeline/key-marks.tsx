// The artist's keys on the timeline.
import { useComputed } from '@preact/signals';
import { DiamondMinus, DiamondPlus } from 'lucide';
import type { JSX } from 'preact';
import { deleteKeys, easeKeys, moveKeys } from '../../edits/key-edits.ts';
import type { Gesture } from '../../editor/editor.ts';
import { takesRig } from '../../evaluate/evaluate.ts';
import { EASES, sameTime, type Ease } from '../../model/keys.ts';
import { CLICK_SLOP } from '../../viewport/pointer.ts';
import { keySelection } from '../../app/keying.ts';
import { columnAtPlayhead, keyTimes, shownTracks } from '../../app/shown-keys.ts';
import { Button } from '../widgets/widgets.tsx';
import type { Workspace } from '../../app/workspace.ts';
import { useWorkspace } from '../workspace-context.ts';

const EASE_NAMES: Record<Ease, string> = { step: 'Step', linear: 'Linear', smooth: 'Smooth' };

const easeAt = (workspace: Workspace, time: number): Ease | undefined =>
  workspace.editor.doc.value.rig.keys
    .filter(shownTracks(workspace))
    .flatMap(({ keys }) => keys)
    .find((key) => sameTime(key.time, time))?.ease;

export interface Scale {
  /** The CSS that places something at a time. */
  readonly left: (time: number) => string;
  readonly timeAt: (clientX: number) => number;
}

/** A click goes to a key, and a drag or Alt with an arrow key moves it. */
export function KeyMarks({ left, timeAt }: Scale): JSX.Element {
  const workspace = useWorkspace();
  const { editor, edit } = workspace;
  const { playhead } = editor;
  const current = useComputed(() =>
    keyTimes(workspace).find((time) => sameTime(time, playhead.time.value)),
  ).value;
  const goTo = (time: number): void => {
    playhead.play(false);
    playhead.seek(time);
  };
  const drag = (press: PointerEvent, time: number): void => {
    press.stopPropagation();
    goTo(time);
    const column = { time, includes: shownTracks(workspace) };
    const dragging = new AbortController();
    let gesture: Gesture | undefined;
    const follow = ({ clientX }: PointerEvent): void => {
      if (!gesture && Math.abs(clientX - press.clientX) <= CLICK_SLOP) return;
      gesture ??= editor.beginGesture('Move key');
      gesture.replace(moveKeys(column, timeAt(clientX)));
      goTo(timeAt(clientX));
    };
    const end = (event: Event): void => {
      if (event instanceof KeyboardEvent && event.key !== 'Escape') return;
      dragging.abort();
      if (event.type === 'pointerup') gesture?.commit();
      else gesture?.cancel();
    };
    addEventListener('pointermove', follow, { signal: dragging.signal });
    for (const type of ['pointerup', 'pointercancel', 'keydown'])
      addEventListener(type, end, { signal: dragging.signal });
  };
  const nudge = (event: KeyboardEvent, time: number): void => {
    const frames = event.altKey ? { ArrowLeft: -1, ArrowRight: 1 }[event.key] : undefined;
    if (!frames) return;
    event.preventDefault();
    const to = playhead.frameNear(time + frames / playhead.rate.value);
    edit('Move key', moveKeys({ time, includes: shownTracks(workspace) }, to));
    goTo(to);
  };
  const { start, end } = playhead.span;
  return (
    <>
      {keyTimes(workspace)
        .filter((time) => time >= start && time <= end)
        .map((time) => (
          <button
            type="button"
            class={`key ${easeAt(workspace, time)}`}
            style={left(time)}
            aria-label={`Key at ${time.toFixed(2)} s`}
            aria-pressed={time === current}
            onPointerDown={(event) => drag(event, time)}
            onClick={({ detail }) => detail === 0 && goTo(time)}
            onKeyDown={(event) => nudge(event, time)}
          />
        ))}
    </>
  );
}

/** The controls that act on the keys at the playhead. */
export function KeyControls(): JSX.Element {
  const workspace = useWorkspace();
  const { editor, edit } = workspace;
  const ease = useComputed(() => easeAt(workspace, editor.playhead.time.value)).value;
  return (
    <div class="cluster">
      <Button
        label="Set key"
        icon={DiamondPlus}
        hint="Key the selected bone or handle (K)"
        disabled={!editor.selection.owner.value || !takesRig(editor.playhead.source.value)}
        onClick={() => keySelection(workspace)}
      />
      <Button
        label="Delete key"
        icon={DiamondMinus}
        hint="Delete the key at the playhead (Shift+K)"
        disabled={!ease}
        onClick={() => edit('Delete key', deleteKeys(columnAtPlayhead(workspace)))}
      />
      <select
        class="ease"
        aria-label="Interpolation"
        title="How the value leaves the key at the playhead"
        disabled={!ease}
        value={ease ?? 'smooth'}
        onChange={({ currentTarget }) =>
          edit('Interpolation', easeKeys(columnAtPlayhead(workspace), currentTarget.value as Ease))
        }
      >
        {EASES.map((name) => (
          <option value={name}>{EASE_NAMES[name]}</option>
        ))}
      </select>
    </div>
  );
}
