import { falloffAt, type Dab } from '../brushes/brushes.ts';
import { DabSpacer, type StrokePoint } from '../brushes/spacing.ts';
import { MAX_DABS } from '../gpu/gatherer.ts';
import type { Drag } from '../viewport/pointer.ts';
import type { PanePoint } from '../viewport/viewport.ts';
import type { PaintSettings, Reach } from './paint-settings.ts';
import type { StrokeView } from './stroke-view.ts';

/** What a stroke does with its dabs. */
export interface StrokeTarget {
  /** False once something else has ended the stroke, such as an undo or a reload. */
  readonly isOpen: boolean;
  /** Dabs come in order, a few at a time. An empty one was on the surface, between its vertices. */
  lay(dabs: readonly Dab[]): void;
  /** `isWhole` says whether every dab was laid. */
  finish(isWhole: boolean): void;
  cancel(): void;
}

/** The settings that give dabs their shape. */
interface Tip {
  readonly radius: number;
  readonly falloff: number;
  readonly reach: Reach;
  readonly pressure: PaintSettings['pressure']['value'];
}

/**
 * One press of the brush. The GPU says what is under each dab, a little later, so dabs wait in a queue
 * and none is dropped, however slow that is. They all use the view and the settings of the press.
 */
export class Stroke implements Drag {
  /** Settles when the last dab has been laid, or the stroke has failed. */
  readonly done: Promise<void>;

  readonly #view: Pick<StrokeView, 'gather' | 'destroy'>;
  readonly #tip: Tip;
  readonly #spacer = new DabSpacer();
  readonly #queue: StrokePoint[] = [];
  #state: 'down' | 'ended' | 'cancelled' = 'down';
  #wake: (() => void) | undefined;

  /** `target` settles once the stroke before this one is done. The stroke destroys `view` when it is done. */
  constructor(
    view: Pick<StrokeView, 'gather' | 'destroy'>,
    settings: PaintSettings,
    target: Promise<StrokeTarget>,
  ) {
    this.#view = view;
    this.#tip = {
      radius: settings.radius.value,
      falloff: settings.falloff.value,
      reach: settings.reach.value,
      pressure: settings.pressure.value,
    };
    this.done = target.then((ready) => this.#run(ready)).finally(() => view.destroy());
  }

  get isPressed(): boolean {
    return this.#state === 'down';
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
    const { radius, pressure: use } = this.#tip;
    return Math.max(radius * (use === 'radius' || use === 'both' ? pressure : 1), 1);
  }

  async #run(target: StrokeTarget): Promise<void> {
    const hasMore = (): boolean =>
      this.#state === 'down' || (this.#state === 'ended' && this.#queue.length > 0);
    try {
      while (hasMore() && target.isOpen) {
        if (this.#queue.length > 0) await this.#layNext(target);
        else await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    } finally {
      if (this.#state === 'cancelled') target.cancel();
      else target.finish(this.#queue.length === 0);
    }
  }

  async #layNext(target: StrokeTarget): Promise<void> {
    const points = this.#queue.slice(0, MAX_DABS);
    const dabs = await this.#cover(points);
    if (!target.isOpen) return;
    target.lay(dabs);
    this.#queue.splice(0, points.length);
  }

  async #cover(points: readonly StrokePoint[]): Promise<Dab[]> {
    const { reach, falloff, pressure: use } = this.#tip;
    const dabs = points.map(({ x, y, pressure }) => [x, y, this.#radiusAt(pressure)]);
    const covered = await this.#view.gather(reach, dabs);
    return covered.flatMap((distances, i) => {
      if (!distances) return [];
      const pressure = use === 'strength' || use === 'both' ? points[i].pressure : 1;
      return new Map(
        [...distances].map(([vertex, distance]) => [vertex, pressure * falloffAt(distance, falloff)]),
      );
    });
  }
}
