// The stretch of time that the timeline has in view.
import { computed, signal, type ReadonlySignal } from '@preact/signals';
import type { Playhead } from '../../editor/playhead.ts';
import { watch } from '../../editor/watch.ts';
import type { Span } from '../../evaluate/evaluate.ts';
import { clamp } from '../../math/scalar.ts';
import type { KeyTrack } from '../../model/keys.ts';
import { isWithin } from './key-picks.ts';

/** Zooming in stops at this many. */
const FEWEST_FRAMES = 5;

/** A span that is a new object only when one of its ends has changed. */
function steady(read: () => Span): ReadonlySignal<Span> {
  const start = computed(() => read().start);
  const end = computed(() => read().end);
  return computed(() => ({ start: start.value, end: end.value }));
}

export class TimeWindow {
  /** The playhead's span. */
  readonly span: ReadonlySignal<Span>;
  /** The span, and all keys that lie outside it, since those still act on it. */
  readonly extent: ReadonlySignal<Span>;
  /** The extent, or the part of it that has been zoomed in on. */
  readonly view: ReadonlySignal<Span>;
  readonly isZoomed = computed(() => lengthOf(this.view.value) < lengthOf(this.extent.value));

  readonly #playhead: Playhead;
  readonly #zoomed = signal<Span | undefined>(undefined);

  constructor(playhead: Playhead, tracks: ReadonlySignal<readonly KeyTrack[]>) {
    this.#playhead = playhead;
    this.span = steady(() => playhead.span);
    this.extent = steady(() =>
      tracks.value.reduce(
        ({ start, end }, { keys }) => ({
          start: Math.min(start, keys[0].time),
          end: Math.max(end, keys.at(-1)!.time),
        }),
        this.span.value,
      ),
    );
    this.view = steady(() => fitted(this.#zoomed.value ?? this.extent.value, this.extent.value));
    watch(
      () => [playhead.source.value, this.span.value],
      () => this.showAll(),
    );
    watch(
      () => playhead.time.value,
      () => this.#follow(playhead.time.value),
    );
  }

  showAll(): void {
    this.#zoomed.value = undefined;
  }

  /** A factor below 1 zooms in. The time `about` stays where it is. */
  zoom(factor: number, about = this.#playhead.time.value): void {
    const view = this.view.value;
    const length = Math.max(factor * lengthOf(view), FEWEST_FRAMES / this.#playhead.rate.value);
    if (length >= lengthOf(this.extent.value)) return this.showAll();
    const start = about - ((about - view.start) * length) / lengthOf(view);
    this.#zoomed.value = { start, end: start + length };
  }

  pan(seconds: number): void {
    const { start, end } = this.view.value;
    if (this.isZoomed.value) this.#zoomed.value = { start: start + seconds, end: end + seconds };
  }

  /** Playback turns a page, so that the rows are not drawn in each frame. A step or a drag pushes the view along. */
  #follow(time: number): void {
    const view = this.view.value;
    if (isWithin(view, time)) return;
    const toStart = this.#playhead.playing.value || time < view.start;
    this.pan(time - (toStart ? view.start : view.end));
  }
}

export const lengthOf = ({ start, end }: Span): number => end - start;

function fitted(wanted: Span, extent: Span): Span {
  const length = lengthOf(wanted);
  if (length >= lengthOf(extent)) return extent;
  const start = clamp(wanted.start, extent.start, extent.end - length);
  return { start, end: start + length };
}
