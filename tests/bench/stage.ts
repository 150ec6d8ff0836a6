// The page's viewport without its panels.
import { plainPicture } from '../../src/gpu/frame.ts';
import { emptyDocument } from '../../src/model/import/assemble.ts';
import { plainPane } from '../../src/weights/pane.ts';
import { JobRunner } from '../../src/workers/runner.ts';
import { Viewport } from '../../src/viewport/viewport.ts';

export const [WIDTH, HEIGHT] = [640, 480];

const runner = new JobRunner();

export const loadBytes = (file) => runner.load({ kind: 'files', files: new Map([['hose.glb', file]]) });

export class Stage {
  constructor(device, states) {
    this.device = device;
    this.states = states;
    this.picture = this.pictureOf(emptyDocument());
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

  pictureOf(doc) {
    return plainPicture(
      doc,
      this.states.map((state) => plainPane(doc, state)),
    );
  }

  /** Resolves when the GPU has drawn it. */
  async show(doc) {
    this.picture = this.pictureOf(doc);
    await this.viewport.drawn();
    await this.device.queue.onSubmittedWorkDone();
  }

  close() {
    this.viewport.element.remove();
    this.viewport.destroy();
  }
}
