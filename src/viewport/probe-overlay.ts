import { toTriple } from '../math/types.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import type { Pane } from '../weights/pane.ts';
import { Skinner } from '../weights/skin.ts';
import { OVERLAY_COLORS, type Pen } from './pen.ts';

const EDGE_STYLE = { stroke: OVERLAY_COLORS.warning, width: 1.5, alpha: 0.85 };

/** Rings the probed vertex, and marks the edges of a result there, wherever each pane has put them. */
export class ProbeMarker {
  readonly #skinners = new WeakMap<Pane, Skinner>();

  /** `edges` are pairs of vertices. */
  draw(pen: Pen, pane: Pane, pose: Pose, vertex: number, edges: ArrayLike<number> = []): void {
    if (!this.#skinners.has(pane)) this.#skinners.set(pane, new Skinner(pane));
    const skinner = this.#skinners.get(pane)!;
    skinner.setPose(pose);
    for (let i = 0; i < edges.length; i += 2)
      pen.line([toTriple(skinner.skin(edges[i])), skinner.skin(edges[i + 1])], EDGE_STYLE);
    const position = skinner.skin(vertex);
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.dark, width: 4 });
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.light, width: 1.75 });
    pen.mark(position, 'circle', 2, { fill: OVERLAY_COLORS.light, stroke: OVERLAY_COLORS.dark });
  }
}
