import type { FrozenPane, Gathered, Query } from '../gpu/picker.ts';
import { InputError } from '../model/input-error.ts';
import type { Viewport } from '../viewport/viewport.ts';

/** How many times a stroke waits for a lost device to come back. */
const TRIES = 4;

/** The pane as it was on show when a stroke began. Dabs that wait their turn still land where they were aimed. */
export class StrokeView {
  readonly #viewport: Viewport;
  readonly #pane: number;
  readonly #camera: readonly number[];
  #frozen: Promise<FrozenPane>;

  constructor(viewport: Viewport, pane: number) {
    this.#viewport = viewport;
    this.#pane = pane;
    this.#camera = [...viewport.camera.viewProjection];
    this.#frozen = viewport.freeze(pane);
    // A failure is reported when the stroke's turn comes.
    this.#frozen.catch(() => undefined);
  }

  /** A lost device takes the frozen pane with it. The new device's picture will do, if the camera has not moved. */
  async gather(query: Query): Promise<Gathered[]> {
    for (let tries = 1; ; tries++) {
      try {
        return await (await this.#frozen).gather(query);
      } catch (error) {
        if (tries >= TRIES) throw error;
      }
      this.destroy();
      await this.#viewport.drawn();
      if (this.#camera.some((part, i) => part !== this.#viewport.camera.viewProjection[i]))
        throw new InputError('The GPU was lost during that stroke, so the end of it was not painted.');
      this.#frozen = this.#viewport.freeze(this.#pane);
    }
  }

  destroy(): void {
    this.#frozen.then(
      (frozen) => frozen.destroy(),
      () => undefined,
    );
  }
}
