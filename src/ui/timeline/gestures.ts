// What the pointer does in the ruler and the dope sheet.
import type { Signal } from '@preact/signals';
import { beginMove, type KeyMove } from '../../app/timeline/key-actions.ts';
import {
  holdsAll,
  isWithin,
  nearestKey,
  NO_PICKS,
  picksAt,
  picksWithin,
  toggled,
  union,
} from '../../app/timeline/key-picks.ts';
import { lengthOf } from '../../app/timeline/time-window.ts';
import type { Workspace } from '../../app/workspace.ts';
import type { Span } from '../../evaluate/evaluate.ts';
import { clamp } from '../../math/scalar.ts';
import type { KeyTrack } from '../../model/keys.ts';
import { CLICK_SLOP } from '../../viewport/pointer.ts';
import { timeAt } from './scale.ts';

/** In CSS pixels: how near to a key a press takes hold of it. */
const KEY_REACH = 8;
/** How far the wheel turns, in pixels, to double the zoom. */
const WHEEL_DOUBLING = 300;

/** A selection box. `top` and `bottom` count pixels down the rows. */
export interface Box extends Span {
  readonly top: number;
  readonly bottom: number;
}

interface Drag {
  /** Called once the pointer has left the place of the press. */
  move(event: PointerEvent): void;
  release?(): void;
  cancel?(): void;
}

/** Follows the pointer until it is released, or Escape is pressed. */
function followDrag(press: PointerEvent, drag: Drag, slop = CLICK_SLOP): void {
  const dragging = new AbortController();
  const { signal } = dragging;
  let hasMoved = false;
  const follow = (event: PointerEvent): void => {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > slop;
    if (hasMoved) drag.move(event);
  };
  const end = (event: Event): void => {
    if (event instanceof KeyboardEvent && event.key !== 'Escape') return;
    dragging.abort();
    if (event.type === 'pointerup') drag.release?.();
    else drag.cancel?.();
  };
  addEventListener('pointermove', follow, { signal });
  for (const type of ['pointerup', 'pointercancel', 'keydown']) addEventListener(type, end, { signal });
}

/** The gestures that can start from one press. `lane` is the element whose width is the time in view. */
export class Press {
  readonly #workspace: Workspace;
  readonly #event: PointerEvent;
  readonly #lane: DOMRect;

  constructor(workspace: Workspace, event: PointerEvent, lane: Element) {
    this.#workspace = workspace;
    this.#event = event;
    this.#lane = lane.getBoundingClientRect();
  }

  /** Whether it adds to the selection. */
  get adds(): boolean {
    return this.#event.shiftKey || this.#event.ctrlKey || this.#event.metaKey;
  }

  scrub(): void {
    const { editor, sheet } = this.#workspace;
    const { playhead } = editor;
    const move = (event: PointerEvent): void => playhead.seek(playhead.frameNear(this.#timeAt(event)));
    playhead.play(false);
    sheet.select(NO_PICKS);
    move(this.#event);
    followDrag(this.#event, { move }, 0);
  }

  /** It stops a frame short of the other end. */
  dragLoopEnd(which: 'start' | 'end'): void {
    const { playhead } = this.#workspace.editor;
    const loop = playhead.loop!;
    const frame = 1 / playhead.rate.value;
    const [min, max] = which === 'start' ? [-Infinity, loop.end - frame] : [loop.start + frame, Infinity];
    followDrag(this.#event, {
      move: (event) =>
        playhead.setLoop({ ...loop, [which]: playhead.frameNear(clamp(this.#timeAt(event), min, max)) }),
      cancel: () => playhead.setLoop(loop),
    });
  }

  /** A click selects the key and goes to it, and a drag moves all that are selected. Returns whether there was a key. */
  takeKey(tracks: readonly KeyTrack[]): boolean {
    const workspace = this.#workspace;
    const { editor, sheet } = workspace;
    const pressed = this.#timeAt(this.#event);
    const reach = (KEY_REACH / this.#lane.width) * lengthOf(sheet.window.view.value);
    const key = nearestKey(tracks, pressed, ({ time }) => Math.abs(time - pressed) <= reach);
    if (!key) return false;

    const column = picksAt(tracks, key.time);
    if (this.adds) {
      sheet.select(toggled(sheet.selected.value, column));
      return true;
    }
    if (!holdsAll(sheet.selected.value, column)) sheet.select(column);
    editor.playhead.settle();
    if (isWithin(editor.playhead.span, key.time)) editor.playhead.seek(key.time);
    let move: KeyMove | undefined;
    followDrag(this.#event, {
      move: (event) => {
        move ??= beginMove(workspace, sheet.selected.value, key.time);
        move.to(key.time + this.#timeAt(event) - pressed);
      },
      release: () => (move ? move.commit() : sheet.select(column)),
      cancel: () => move?.cancel(),
    });
    return true;
  }

  /** `yOf` says how far down the rows the pointer is, and `tracksIn` which tracks a box reaches. */
  selectBox(
    shown: Signal<Box | undefined>,
    yOf: (event: PointerEvent) => number,
    tracksIn: (box: Box) => readonly KeyTrack[],
  ): void {
    const { sheet } = this.#workspace;
    const before = sheet.selected.value;
    const kept = this.adds ? before : NO_PICKS;
    const from = { time: this.#timeAt(this.#event), y: yOf(this.#event) };
    sheet.select(kept);
    followDrag(this.#event, {
      move: (event) => {
        const [start, end] = [from.time, this.#timeAt(event)].sort((a, b) => a - b);
        const [top, bottom] = [from.y, yOf(event)].sort((a, b) => a - b);
        shown.value = { start, end, top, bottom };
        sheet.select(union(kept, picksWithin(tracksIn(shown.value), shown.value)));
      },
      release: () => (shown.value = undefined),
      cancel: () => {
        shown.value = undefined;
        sheet.select(before);
      },
    });
  }

  #timeAt({ clientX }: PointerEvent): number {
    return timeAt(clientX, this.#lane, this.#workspace.sheet.window.view.value);
  }
}

/** Sideways or with Shift, the wheel pans. With Ctrl it zooms, as it does without where there are no rows to scroll. */
export function turnWheel({ sheet }: Workspace, event: WheelEvent, lane: Element, scrolls: boolean): void {
  const box = lane.getBoundingClientRect();
  const view = sheet.window.view.value;
  const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
  const turn = isSideways ? event.deltaX : event.deltaY;
  if (isSideways || event.shiftKey) sheet.window.pan((turn / box.width) * lengthOf(view));
  else if (event.ctrlKey || event.metaKey || !scrolls)
    sheet.window.zoom(2 ** (turn / WHEEL_DOUBLING), timeAt(event.clientX, box, view));
  else return;
  event.preventDefault();
}

/** Gives the timeline the focus, so that the keyboard works on the keys. */
export function focusKeys(inside: Element): void {
  inside.closest<HTMLElement>('.key-area')!.focus();
}
