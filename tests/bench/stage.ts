// The page's viewport without its panels.
import { emptyDocument } from '../../src/model/import/assemble.ts';
import { EMPTY_MAP } from '../../src/model/weight-map.ts';
import { Loader } from '../../src/workers/load.ts';
import { Viewport } from '../../src/viewport/viewport.ts';

export const [WIDTH, HEIGHT] = [640, 480];

const loader = new Loader();

export const loadBytes = (file) =>
  loader.load(
    { kind: 'files', files: new Map([['hose.glb', file]]) },
    () => {},
    new AbortController().signal,
  );

export class Stage {
  constructor(device, panes) {
    this.device = device;
    const shown = { panes, engine: { state: 'b' }, view: 'shaded', reference: 'b', bone: -1, cursor: null };
    this.picture = { ...shown, doc: emptyDocument(), map: EMPTY_MAP, selection: EMPTY_MAP };
    this.viewport = new Viewport(device, {
      picture: () => this.picture,
      moment: () => ({ source: this.picture.doc.clips.length > 0 ? 0 : 'default', time: 0 }),
      advance: () => false,
      overlay: () => () => {},
      report(message) {
        throw new Error(message);
      },
    });
    this.viewport.element.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px`;
    document.body.append(this.viewport.element);
  }

  /** Resolves when the GPU has drawn it. */
  async show(doc) {
    this.picture = { ...this.picture, doc };
    await this.viewport.drawn();
    await this.device.queue.onSubmittedWorkDone();
  }

  close() {
    this.viewport.element.remove();
    this.viewport.destroy();
  }
}
