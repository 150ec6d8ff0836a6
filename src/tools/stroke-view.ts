import { SurfaceBrush } from '../brushes/surface-brush.ts';
import type { Gathered, Query } from '../gpu/gatherer.ts';
import type { FrozenPane, Hit } from '../gpu/picker.ts';
import { InputError } from '../model/input-error.ts';
import { Camera } from '../viewport/camera.ts';
import type { PanePoint, Viewport } from '../viewport/viewport.ts';
import type { ToolContext } from './context.ts';
import type { Reach } from './paint-settings.ts';

/** How many times a stroke waits for a lost device to come back. */
const TRIES = 4;

/** The pane as it was on show when a stroke began. Dabs that wait their turn still land where they were aimed. */
export class StrokeView {
  readonly surface: SurfaceBrush;

  readonly #viewport: Viewport;
  readonly #withVertices: boolean;
  readonly #pane: number;
  readonly #projection: readonly number[];
  readonly #camera = new Camera();
  #frozen: Promise<FrozenPane>;
  #isDestroyed = false;

  constructor({ viewport, picture }: Pick<ToolContext, 'viewport' | 'picture'>, pane: number, reach: Reach) {
    const { camera } = viewport;
    const shown = picture.value.panes[pane];
    this.#viewport = viewport;
    this.#pane = pane;
    this.#withVertices = reach !== 'surface';
    this.#projection = [...camera.viewProjection];
    Object.assign(this.#camera.orbit, camera.orbit);
    this.#camera.update(camera.width, camera.height);
    this.surface = new SurfaceBrush(shown, viewport.poseOf(shown.doc));
    this.#frozen = viewport.freeze(pane, this.#withVertices);
    // A failure is reported when the stroke's turn comes.
    this.#frozen.catch(() => undefined);
  }

  /** Whether the stroke is still being laid, and the camera is where it was. */
  get isCurrent(): boolean {
    const { viewProjection } = this.#viewport.camera;
    return !this.#isDestroyed && this.#projection.every((part, i) => part === viewProjection[i]);
  }

  /** Where a dab at that point would land. Null once the stroke is done. */
  async pick({ x, y }: PanePoint): Promise<Hit | null> {
    const frozen = await this.#frozen;
    return this.#isDestroyed ? null : frozen.pick(x, y);
  }

  /** For each dab, the vertices that it covers, or undefined if it is not known to be on the character. */
  async gather(reach: Reach, dabs: Query['dabs']): Promise<(Gathered | undefined)[]> {
    if (reach !== 'surface') {
      const gathered = await this.#ask((frozen) => frozen.gather({ through: reach === 'through', dabs }));
      return gathered.map((covered) => (covered.size > 0 ? covered : undefined));
    }
    const hits = await this.#ask((frozen) => Promise.all(dabs.map(([x, y]) => frozen.pick(x, y))));
    return dabs.map(([, , radius], i) => {
      const hit = hits[i];
      return hit ? this.surface.cover(hit, radius * this.#camera.pixelAt(hit.position)) : undefined;
    });
  }

  /** A lost device takes the frozen pane with it. The new device's picture will do, if the camera has not moved. */
  async #ask<Answer>(question: (frozen: FrozenPane) => Promise<Answer>): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      try {
        return await question(await this.#frozen);
      } catch (error) {
        if (tries >= TRIES) throw error;
      }
      this.#freeFrozen();
      await this.#viewport.drawn();
      if (!this.isCurrent)
        throw new InputError('The GPU was lost during that stroke, so the end of it was not painted.');
      this.#frozen = this.#viewport.freeze(this.#pane, this.#withVertices);
    }
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#freeFrozen();
  }

  #freeFrozen(): void {
    this.#frozen.then(
      (frozen) => frozen.destroy(),
      () => undefined,
    );
  }
}
