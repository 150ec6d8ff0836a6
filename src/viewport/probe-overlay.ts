import type { Picture } from '../gpu/frame.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { Skinner } from '../weights/skin.ts';
import { OVERLAY_COLORS, type Pen } from './pen.ts';

/** Rings the probed vertex, wherever each pane has put it. */
export class ProbeMarker {
  #last: (Pick<Picture, 'doc' | 'engine'> & { skinner: Skinner }) | undefined;

  draw(pen: Pen, { doc, engine, panes }: Picture, pose: Pose, pane: number, vertex: number): void {
    if (this.#last?.doc === doc && this.#last.engine === engine) this.#last.skinner.setPose(pose);
    else this.#last = { doc, engine, skinner: new Skinner(doc, pose, engine) };
    const position = this.#last.skinner.skin(vertex, panes[pane]);
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.dark, width: 4 });
    pen.mark(position, 'circle', 7, { stroke: OVERLAY_COLORS.light, width: 1.75 });
    pen.mark(position, 'circle', 2, { fill: OVERLAY_COLORS.light, stroke: OVERLAY_COLORS.dark });
  }
}
