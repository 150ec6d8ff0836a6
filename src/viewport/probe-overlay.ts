import type { Document } from '../model/document.ts';
import type { Pose } from '../model/pose.ts';
import type { State } from '../model/rig.ts';
import { Skinner } from '../weights/skin.ts';
import { INK, type Pen } from './pen.ts';

/** Rings the probed vertex, wherever each pane's state has put it. */
export class ProbeMarker {
  #last: { doc: Document; skinner: Skinner } | undefined;

  draw(pen: Pen, doc: Document, pose: Pose, state: State, vertex: number): void {
    if (this.#last?.doc === doc) this.#last.skinner.setPose(pose);
    else this.#last = { doc, skinner: new Skinner(doc, pose) };
    const position = this.#last.skinner.skin(vertex, state);
    pen.mark(position, 'circle', 7, { stroke: INK.dark, width: 4 });
    pen.mark(position, 'circle', 7, { stroke: INK.light, width: 1.75 });
    pen.mark(position, 'circle', 2, { fill: INK.light, stroke: INK.dark });
  }
}
