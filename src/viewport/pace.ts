import { Resolution } from './resolution.ts';

/** A picture that has not changed for this many milliseconds is at rest. */
const REST = 150;

/** The default for those who have not chosen. A jump in sharpness is one more thing that moves. */
export const allowsMotion = (): boolean => !matchMedia('(prefers-reduced-motion: reduce)').matches;

/**
 * Tells a moving picture from one at rest, and gives each frame its resolution. A browser holds back the next
 * animation frame while the GPU is behind, so the time from one to the next is what the artist feels.
 */
export class Pace {
  /** Of the latest frame. */
  scale = 1;

  readonly #resolution = new Resolution();
  readonly #redraw: () => void;
  #isMoving = false;
  /** The times of the latest frame, and of the animation frame after it. */
  #drawnAt = 0;
  #nextTick: number | undefined;
  #restTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** Call it as a frame starts, with the time of its animation frame. */
  startFrame(now: number, mayLower: boolean): void {
    const followsAtOnce = now === this.#nextTick;
    if (followsAtOnce && this.#isMoving) this.#resolution.note(now - this.#drawnAt);
    this.#isMoving = mayLower && (this.#isMoving || followsAtOnce);
    this.scale = this.#isMoving ? this.#resolution.scale : 1;
    this.#drawnAt = now;
    clearTimeout(this.#restTimer);
    if (mayLower) requestAnimationFrame(this.#tick);
  }

  readonly #comeToRest = (): void => {
    this.#isMoving = false;
    this.#nextTick = undefined;
    if (this.scale < 1) this.#redraw();
  };

  readonly #tick = (now: number): void => {
    this.#nextTick = now;
    this.#restTimer = setTimeout(this.#comeToRest, REST);
  };
}
