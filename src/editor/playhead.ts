import { batch, signal } from '@preact/signals-core';
import type { Moment, PoseSource } from '../evaluate/evaluate.ts';
import { clamp } from '../math/scalar.ts';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Which pose is shown, and whether time is running. */
export class Playhead {
  readonly source = signal<PoseSource>('default');
  /** Seconds, in the source's own time. */
  readonly time = signal(0);
  readonly playing = signal(false);

  readonly #spanOf: (source: PoseSource) => Span;

  constructor(spanOf: (source: PoseSource) => Span) {
    this.#spanOf = spanOf;
  }

  get moment(): Moment {
    return { source: this.source.value, time: this.time.value };
  }

  get span(): Span {
    return this.#spanOf(this.source.value);
  }

  choose(source: PoseSource): void {
    batch(() => {
      this.source.value = source;
      this.time.value = this.span.start;
      this.play(this.playing.value);
    });
  }

  /** A pose with no length cannot play. */
  play(playing: boolean): void {
    this.playing.value = playing && this.span.end > this.span.start;
  }

  seek(time: number): void {
    this.time.value = clamp(time, this.span.start, this.span.end);
  }

  /** Loops. */
  advance(seconds: number): void {
    const { start, end } = this.span;
    if (this.playing.value && end > start)
      this.time.value = start + ((this.time.value - start + seconds) % (end - start));
  }
}
