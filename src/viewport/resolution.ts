/** Each has about half the pixels of the one before. */
const SCALES = [1, 0.7, 0.5];
/** In milliseconds. A screen that saves power draws every 33, which is no sign of a busy GPU. */
const LONG_FRAME = 40;
/** Under this, a frame with twice the pixels would still not be long. */
const SHORT_FRAME = 18;
/** Frames are judged by the median of this many, so that one hitch changes nothing. */
const BATCH = 5;
/** The least resolution must bring a frame down to this share of its time, or pixels are not what is slow. */
const WORTH_IT = 0.85;

/** Chooses the resolution of a moving picture from the times of its frames. */
export class Resolution {
  readonly #times = new Float64Array(BATCH);
  #count = 0;
  #step = 0;
  /** While the resolution is being stepped down, the time of a frame before the first step. */
  #timeBefore: number | undefined;
  /** Frames have been this long at any resolution, so only much longer ones are worth another try. */
  #futileTime = 0;

  /** Scales each side of the picture. */
  get scale(): number {
    return SCALES[this.#step];
  }

  /** Of a frame that was drawn at `scale`. */
  note(milliseconds: number): void {
    this.#times[this.#count++] = milliseconds;
    if (this.#count < BATCH) return;
    this.#count = 0;
    this.#judge(this.#times.sort()[BATCH >> 1]);
  }

  #judge(time: number): void {
    const isLong = time > Math.max(LONG_FRAME, 2 * this.#futileTime);
    if (isLong && this.#step < SCALES.length - 1) {
      this.#timeBefore ??= time;
      this.#step++;
      return;
    }
    if (time < SHORT_FRAME) {
      this.#step = Math.max(this.#step - 1, 0);
      this.#futileTime = 0;
    } else if (isLong && time > WORTH_IT * (this.#timeBefore ?? Infinity)) {
      this.#futileTime = time;
      this.#step = 0;
    }
    this.#timeBefore = undefined;
  }
}
