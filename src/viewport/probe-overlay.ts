import type { Pose } from '../model/skeleton/pose.ts';
import type { Pane } from '../weights/pane.ts';
import { Skinner } from '../weights/skin.ts';
import { OVERLAY_COLORS, type Pen } from './pen.ts';

/** Rings the probed vertex, wherever each pane has put it. */
export class ProbeMarker {
  readonly #skinners = new WeakMap<Pane, Skinner>();

  draw(pen: Pen, pane: Pane, pose: Pose, vertex: number): void {
    if (!this.#skinners.has(pane)) this.#skinners.set(pane, new Skinner(pane));
    const skinner = this.#skinners.get(pane)!;
    skinner.setPose(pose);
    const position = skinner.skin(vertex);
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.dark, width: 4 });
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.light, width: 1.75 });
    pen.mark(position, 'circle', 2, { fill: OVERLAY_COLORS.light, stroke: OVERLAY_COLORS.dark });
  }
}
