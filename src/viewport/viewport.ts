import { Evaluator, poseAt, type Moment, type PoseSource } from '../evaluate/evaluate.ts';
import type { Picture } from '../gpu/frame.ts';
import { SHADOW_SIZE } from '../gpu/ground.ts';
import type { Gathered, Hit, Picker, Query } from '../gpu/picker.ts';
import { boxDiagonal } from '../math/geometry.ts';
import type { Vec3 } from '../math/types.ts';
import { asImported, sameCharacter, type Model } from '../model/document.ts';
import { InputError } from '../model/input-error.ts';
import type { Pose } from '../model/pose.ts';
import { Camera, type Orbit } from './camera.ts';
import type { Film } from './film.ts';
import { FollowingFloor, meanNormal, samplePoints } from './framing.ts';
import { Pen, type Overlay } from './pen.ts';
import { Screen } from './screen.ts';

const START_YAW = Math.PI / 6;
const START_PITCH = 0.14;
/** A longer gap between frames is a pause, not time that has passed, in seconds. */
const LONGEST_FRAME = 0.25;
/** The milliseconds of a frame that may go to uploads. */
const UPLOAD_TIME = 16;
const MAX_CANVAS = 8192;
/** Framing a point, or something tiny, shows at least this share of the model. */
const LEAST_FRAMED = 0.12;
const LEAST_FACED = 0.3;
/** How many frames a readback waits for a lost device to come back. */
const READBACK_TRIES = 4;

export interface ViewportClient {
  picture(): Picture;
  moment(): Moment;
  /** Called before each frame. While it returns true, frames keep coming. */
  advance(seconds: number): boolean;
  /** Called once for each frame. */
  overlay(evaluated: Evaluator): Overlay;
  /** A sentence for the artist. */
  report(message: string): void;
  onCamera?(): void;
  onEngineGap?(metres: number): void;
}

/** A place in one pane, in its CSS pixels. */
export interface PanePoint {
  readonly pane: number;
  readonly x: number;
  readonly y: number;
}

/** The panes: one camera, one pose, and a frame whenever something has changed. */
export class Viewport {
  readonly element = document.createElement('div');
  readonly camera = new Camera();

  readonly #client: ViewportClient;
  readonly #canvas = document.createElement('canvas');
  readonly #pen = new Pen(this.camera);
  readonly #floor = new FollowingFloor();
  readonly #screen: Screen;
  readonly #observer = new ResizeObserver(([{ contentRect }]) => {
    this.#size = contentRect;
    this.redraw();
  });
  #suspended = false;
  #evaluator: Evaluator | undefined;
  #model: Model | undefined;
  /** A model that the GPU has refused. */
  #refused: Model | undefined;
  #size = { width: 0, height: 0 };
  #requested = false;
  #lastFrame: number | undefined;
  #afterFrame: (() => void)[] = [];
  /** Until the artist moves the camera, it refits when the panes change shape. */
  #framed: readonly Vec3[] | undefined;
  #framedShare = LEAST_FRAMED;
  /** What was framed without being asked for. While the camera stays on it, each new clip is framed in turn. */
  #automatic: { source: PoseSource; points: readonly Vec3[] } | undefined;
  #nextOrbit: Orbit | undefined;

  constructor(device: GPUDevice, client: ViewportClient) {
    this.#client = client;
    this.#screen = new Screen(this.#canvas, device, {
      redraw: () => this.redraw(),
      report: (message) => client.report(message),
      onEngineGap: (metres) => client.onEngineGap?.(metres),
    });
    this.element.className = 'viewport';
    this.element.append(this.#canvas, this.#pen.canvas);
    this.#observer.observe(this.element);
  }

  /** While it is suspended, no frame is drawn and no time passes. */
  suspend(suspended: boolean): void {
    this.#suspended = suspended;
    this.#lastFrame = undefined;
    this.redraw();
  }

  destroy(): void {
    this.suspend(true);
    this.#observer.disconnect();
    this.#screen.destroy();
  }

  /** Draws a moment onto `film`, with the camera turned by some radians. The panes stay as they are. */
  shoot(film: Film, { source, time }: Moment, turn = 0): void {
    const [{ renderer }, picture] = [this.#screen, { ...this.#client.picture(), cursor: null }];
    if (!renderer) throw new InputError('The GPU was lost while drawing. Try again.');
    const camera = new Camera();
    Object.assign(camera.orbit, this.camera.orbit, { yaw: this.camera.orbit.yaw + turn });
    camera.update(film.canvas.width / picture.panes.length, film.canvas.height);
    const pose = this.evaluated.at(source, time);
    this.#floor.follow(picture.doc, pose, SHADOW_SIZE);
    renderer.prepare(picture, Infinity);
    film.expose(renderer.device, picture, (target) =>
      renderer.draw(target, picture, pose, camera, this.#floor),
    );
    this.redraw();
  }

  /** Holds the pose on show, until the next call overwrites it. */
  get evaluated(): Evaluator {
    const { doc } = this.#client.picture();
    if (this.#evaluator?.doc.rig !== doc.rig || this.#evaluator.doc.model !== doc.model)
      this.#evaluator = new Evaluator(doc);
    const { source, time } = this.#client.moment();
    this.#evaluator.at(source, time);
    return this.#evaluator;
  }

  get pose(): Pose {
    return this.evaluated.pose;
  }

  readonly redraw = (): void => {
    if (this.#requested || this.#suspended) return;
    requestAnimationFrame(this.#frame);
    this.#requested = true;
  };

  /** Resolves once the next whole frame has been submitted. */
  drawn(): Promise<void> {
    this.redraw();
    return new Promise((resolve) => this.#afterFrame.push(resolve));
  }

  /** With `pane`, the point is measured in that pane even when it lies outside, as a drag needs. */
  locate({ clientX, clientY }: { clientX: number; clientY: number }, pane?: number): PanePoint {
    const { left, top, width } = this.element.getBoundingClientRect();
    const count = this.#client.picture().panes.length;
    pane ??= Math.max(0, Math.min(count - 1, Math.floor(((clientX - left) * count) / width)));
    return { pane, x: clientX - left - (pane * width) / count, y: clientY - top };
  }

  pick({ pane, x, y }: PanePoint): Promise<Hit | null> {
    return this.#ask((picker, { panes }) => picker.pick(panes[pane] ?? panes[0], this.camera, x, y));
  }

  gather(pane: number, query: Query): Promise<Gathered[]> {
    return this.#ask((picker, { panes }) => picker.gather(panes[pane] ?? panes[0], this.camera, query));
  }

  moveCamera(move: (camera: Camera) => void): void {
    move(this.camera);
    this.camera.update();
    this.#framed = undefined;
    this.redraw();
    this.#client.onCamera?.();
  }

  /** The next frame meets the model afresh, and puts the camera at `orbit`, or else frames the model. */
  startOver(orbit?: Orbit): void {
    this.#nextOrbit = orbit;
    this.#model = undefined;
    this.redraw();
  }

  /** Undefined while the artist has not moved the camera. */
  get chosenOrbit(): Orbit | undefined {
    return this.#nextOrbit ?? (this.#isAutomatic() ? undefined : structuredClone(this.camera.orbit));
  }

  /** Fits some vertices, or the whole character, into each pane. */
  frame(vertices?: ArrayLike<number>): void {
    const { doc, panes } = this.#client.picture();
    this.framePoints(
      samplePoints(doc, this.#client.moment(), panes, this.#lastFrame !== undefined, vertices),
    );
  }

  /** Turns to the side that some vertices face, and frames them with enough around them to tell where they are. */
  face(vertices: ArrayLike<number>): void {
    const [{ doc, panes }, moment] = [this.#client.picture(), this.#client.moment()];
    const normal = meanNormal(doc, this.pose, vertices);
    if (normal) this.camera.lookFrom(normal);
    this.framePoints(samplePoints(doc, moment, panes, false, vertices), LEAST_FACED);
  }

  framePoints(points: readonly Vec3[], share = LEAST_FRAMED): void {
    this.#framedShare = share;
    const least =
      share * Math.min(boxDiagonal(this.#client.picture().doc.model.bounds), 2 * this.#floor.radius);
    this.moveCamera((camera) => camera.frame(points, least));
    this.#framed = points;
  }

  readonly #frame = (now: number): void => {
    if (this.#suspended) return void (this.#requested = false);
    const playing = this.#client.advance(Math.min((now - (this.#lastFrame ?? now)) / 1000, LONGEST_FRAME));
    this.#lastFrame = playing ? now : undefined;
    const picture = this.#client.picture();
    let finished = true;
    try {
      if (this.#size.width >= 1 && this.#size.height >= 1 && picture.doc.model !== this.#refused)
        finished = this.#draw(picture);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#refused = picture.doc.model;
      this.#client.report(error.message);
    } finally {
      this.#requested = false;
    }
    if (playing || !finished) this.redraw();
  };

  /** False if there is more to upload first. The last picture then stays. */
  #draw(picture: Picture): boolean {
    const { doc, panes } = picture;
    const { renderer, context } = this.#screen;
    if (!renderer) return true;
    if (!renderer.prepare(picture, performance.now() + UPLOAD_TIME)) return false;
    this.#fit(panes.length);
    if (!sameCharacter(this.#model, doc.model)) this.#meet(picture);
    else if (this.#isAutomatic() && this.#automatic?.source !== this.#client.moment().source)
      this.#frameSource();
    const { evaluated } = this;
    const { pose } = evaluated;
    this.#floor.follow(doc, pose, SHADOW_SIZE);
    this.#pen.drawAll(this.#client.overlay(evaluated), picture, pose);
    renderer.draw(context.getCurrentTexture(), picture, pose, this.camera, this.#floor);
    if (this.#afterFrame.length > 0) for (const resolve of this.#afterFrame.splice(0)) resolve();
    return true;
  }

  #fit(panes: number): void {
    const { width, height } = this.#size;
    const density = Math.min(devicePixelRatio, MAX_CANVAS / Math.max(width, height));
    const [columns, rows] = [
      panes * Math.max(Math.floor((width * density) / panes), 1),
      Math.floor(height * density) || 1,
    ];
    for (const canvas of [this.#canvas, this.#pen.canvas]) {
      if (canvas.width !== columns || canvas.height !== rows)
        Object.assign(canvas, { width: columns, height: rows });
    }
    const reshaped = this.camera.width !== width / panes || this.camera.height !== height;
    this.camera.update(width / panes, height);
    if (reshaped && this.#framed) this.framePoints(this.#framed, this.#framedShare);
  }

  #meet({ doc }: Picture): void {
    this.#model = doc.model;
    // As imported, and in state B, so that neither an edit nor a faulty weight moves the floor.
    const imported = asImported(doc.model);
    const first: Moment = {
      source: doc.model.clips.length > 0 ? 0 : 'default',
      time: doc.model.clips[0]?.start ?? 0,
    };
    this.#floor.place(imported, poseAt(imported, first), samplePoints(imported, first, ['b'], true));
    Object.assign(this.camera.orbit, {
      yaw: START_YAW + (doc.model.facesBackward ? Math.PI : 0),
      pitch: START_PITCH,
    });
    this.#frameSource();
    if (this.#nextOrbit) this.moveCamera(({ orbit }) => Object.assign(orbit, this.#nextOrbit));
    this.#nextOrbit = undefined;
  }

  #frameSource(): void {
    const [{ doc, panes }, moment] = [this.#client.picture(), this.#client.moment()];
    this.#automatic = { source: moment.source, points: samplePoints(doc, moment, panes, true) };
    this.framePoints(this.#automatic.points);
  }

  #isAutomatic(): boolean {
    return this.#framed === this.#automatic?.points;
  }

  /** A question that a lost device drops is asked again of the next one. */
  async #ask<T>(question: (picker: Picker, picture: Picture) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const picker = this.#screen.renderer?.picker;
      try {
        if (picker) return await question(picker, this.#client.picture());
      } catch (error) {
        if (tries >= READBACK_TRIES) throw error;
      }
      await this.drawn();
    }
  }
}
