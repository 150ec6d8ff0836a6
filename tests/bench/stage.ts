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
  /** Of the first clip. */
  time = 0;

  constructor(device, states, [width, height] = [WIDTH, HEIGHT]) {
    this.device = device;
    this.states = states;
    this.picture = this.pictureOf(emptyDocument());
    this.viewport = new Viewport(device, {
      picture: () => this.picture,
      moment: () => ({ source: this.picture.doc.clips.length > 0 ? 0 : 'default', time: this.time }),
      advance: () => false,
      overlay: () => () => {},
      report(message) {
        throw new Error(message);
      },
    });
    this.viewport.element.style.cssText = `width: ${width}px; height: ${height}px`;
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
}

/** Takes animation frames over from the display, whose rate would hide any time under a sixtieth of a second. */
export function takeOverFrames() {
  const waiting = [];
  const own = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  return {
    /** Runs those that have been asked for. */
    runFrames: () => waiting.splice(0).forEach((callback) => callback(performance.now())),
    giveBack: () => (window.requestAnimationFrame = own),
  };
}
