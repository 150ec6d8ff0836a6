import { falloffAt, type Dab } from '../brushes/brushes.ts';
import { DabSpacer, type StrokePoint } from '../brushes/spacing.ts';
import { MAX_DABS } from '../gpu/picker.ts';
import type { Drag } from '../viewport/pointer.ts';
import type { PanePoint, Viewport } from '../viewport/viewport.ts';
import type { PaintSettings } from './paint-settings.ts';

/** What a stroke does with its dabs. */
export interface StrokeTarget {
  /** Dabs come in order, a few at a time. */
  lay(dabs: readonly Dab[]): void;
  finish(): void;
  cancel(): void;
}

/**
 * One press of the brush. The GPU says which vertices each dab covers, a little later, so dabs wait in a queue
 * and none is dropped, however slow that is.
 */
export class Stroke implements Drag {
  /** Settles when the last dab has been laid, or the stroke has failed. */
  readonly done: Promise<void>;

  readonly #viewport: Viewport;
  readonly #settings: PaintSettings;
  readonly #spacer = new DabSpacer();
  readonly #queue: StrokePoint[] = [];
  #state: 'down' | 'ended' | 'cancelled' = 'down';
  #wake: (() => void) | undefined;

  /** `target` settles once the stroke before this one is done. */
  constructor(viewport: Viewport, settings: PaintSettings, pane: number, target: Promise<StrokeTarget>) {
    this.#viewport = viewport;
    this.#settings = settings;
    this.done = target.then((ready) => this.#run(pane, ready));
  }

  move({ x, y }: PanePoint, event: PointerEvent): void {
    // A mouse reports half pressure whenever a button is down.
    const pressure = event.pointerType === 'pen' ? event.pressure : 1;
    this.#queue.push(...this.#spacer.advance({ x, y, pressure }, this.#radiusAt(pressure)));
    this.#wake?.();
  }

  end(): void {
    this.#state = 'ended';
    this.#wake?.();
  }

  cancel(): void {
    this.#state = 'cancelled';
    this.#wake?.();
  }

  #radiusAt(pressure: number): number {
    const { radius, pressure: use } = this.#settings;
    return Math.max(radius.value * (use.value === 'radius' || use.value === 'both' ? pressure : 1), 1);
  }

  async #run(pane: number, target: StrokeTarget): Promise<void> {
    try {
      while (this.#state === 'down' || (this.#state === 'ended' && this.#queue.length > 0)) {
        if (this.#queue.length > 0) target.lay(await this.#cover(pane, this.#queue.splice(0, MAX_DABS)));
        else await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    } finally {
      if (this.#state === 'cancelled') target.cancel();
      else target.finish();
    }
  }

  async #cover(pane: number, points: readonly StrokePoint[]): Promise<Dab[]> {
    const { through, falloff, pressure: use } = this.#settings;
    const dabs = points.map(({ x, y, pressure }) => [x, y, this.#radiusAt(pressure)]);
    const covered = await this.#viewport.gather(pane, { through: through.value, dabs });
    return covered.map((distances, i) => {
      const pressure = use.value === 'strength' || use.value === 'both' ? points[i].pressure : 1;
      return new Map(
        [...distances].map(([vertex, distance]) => [vertex, pressure * falloffAt(distance, falloff.value)]),
      );
    });
  }
}
