/** A pane never shows more of one texture than this many texels across. */
const MAX_SIDE = 4096;
/** For all of one model's textures. With their mipmaps, these take 512 MB. */
const MAX_TEXELS = 6 * MAX_SIDE ** 2;

/** Shares the texels out among a model's images. What one does not need goes to those after it. */
export class TextureBudget {
  readonly #maxSide: number;
  #texels: number;
  #images: number;

  /** `detail` scales every length: 1, or less on a GPU that has run out of memory. */
  constructor(images: number, detail: number) {
    this.#maxSide = MAX_SIDE * detail;
    this.#texels = MAX_TEXELS * detail ** 2;
    this.#images = images;
  }

  /** The size at which to keep the next image: its own, or that halved until it fits. */
  take(width: number, height: number): [width: number, height: number] {
    const allowance = Math.max(this.#texels / this.#images, 1);
    while (Math.max(width, height) > this.#maxSide || width * height > allowance) {
      width = Math.ceil(width / 2);
      height = Math.ceil(height / 2);
    }
    this.#texels -= width * height;
    this.#images--;
    return [width, height];
  }
}
