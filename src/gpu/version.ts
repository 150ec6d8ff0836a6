import type { Document, Model } from '../model/document.ts';
import { visibilityOf } from '../model/mesh/visibility.ts';
import { STATES } from '../model/rig.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { EMPTY_MAP } from '../model/weight-map.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';
import { engineSettingsOf, type Pane } from '../weights/pane.ts';
import { EngineSkin } from './engine-skin.ts';
import type { Picture } from './frame.ts';
import { Marks } from './marks.ts';
import { GpuSkin, stateBit, type Question } from './skinning.ts';
import type { StoredVertices } from './stored-vertices.ts';
import type { Surface } from './surface.ts';

/** What all versions of one model share on the GPU. */
export interface GpuGeometry {
  readonly surface: Surface;
  readonly stored: StoredVertices;
}

/** What drawing and picking need of one pane. */
export interface PaneBuffers {
  readonly surface: Surface;
  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex, as last skinned. */
  readonly vertices: GPUBuffer;
  readonly readings: GPUBuffer;
  /** Which word of each reading is this pane's. */
  readonly lane: number;
  readonly marks: GPUBuffer;
  /** The skin that an engine's rules gave, if the pane has any. */
  readonly engine?: EngineSkin;
}

/**
 * One document on the GPU, with all the panes that show it. It follows that document through its edits. Panes that
 * differ only in their state share one skin, which skins them together.
 */
export class GpuVersion {
  doc: Document;

  readonly #geometry: GpuGeometry;
  readonly #skin: GpuSkin;
  readonly #marks: Marks;
  #engines: { engine: EngineSkin; settings: EngineSettings; pane: Pane }[] = [];
  /** The states that panes need, as bits. */
  #states = 0;

  constructor(geometry: GpuGeometry, doc: Document) {
    this.doc = doc;
    this.#geometry = geometry;
    this.#skin = new GpuSkin(geometry.stored);
    this.#marks = new Marks(geometry.stored.device, doc.model.vertexCount);
  }

  get model(): Model {
    return this.#geometry.stored.model;
  }

  /** All of `panes` show `doc`, which has this version's model. */
  show(doc: Document, panes: readonly Pane[]): void {
    this.doc = doc;
    // A pane with an engine needs its state too, since it is measured against that.
    this.#states = panes.reduce((bits, { state }) => bits | stateBit(state), 0);
    const spare = this.#engines.map(({ engine }) => engine);
    this.#engines = panes
      .filter(({ engine }) => engine !== null)
      .map((pane) => ({
        pane,
        settings: engineSettingsOf(pane),
        engine: spare.shift() ?? new EngineSkin(this.#geometry.stored, doc),
      }));
    for (const engine of spare) engine.destroy();
  }

  /** For a pane that it shows, or for the same without its engine. */
  buffersOf(pane: Pane): PaneBuffers {
    const engine = this.#engines.find((one) => one.pane === pane)?.engine;
    const skin = engine?.skin ?? this.#skin;
    const state = engine ? 'c' : pane.state;
    return {
      surface: this.#geometry.surface,
      vertices: skin.vertices(state),
      readings: skin.readings,
      lane: STATES.indexOf(state),
      marks: this.#marks.buffer,
      engine,
    };
  }

  /** Uploads what has changed, until `deadline` by `performance.now()`. Returns whether it can now be drawn. */
  sync(picture: Picture, deadline: number): boolean {
    const { doc } = this;
    const leading = leadingVersion(picture, doc);
    if (!this.#geometry.surface.sync(visibilityOf(leading), deadline) || !this.#skin.sync(doc, deadline))
      return false;
    const map = picture.map === undefined ? undefined : doc.maps.get(picture.map);
    this.#marks.sync(map ?? EMPTY_MAP);
    for (let i = 0; i < this.#engines.length; i++) {
      const { engine, settings } = this.#engines[i];
      if (!engine.sync(doc, settings, deadline)) return false;
    }
    return true;
  }

  skin(pass: GPUComputePassEncoder, pose: Pose, question: Question | undefined): void {
    this.#skin.skin(pass, pose, this.#states, question);
    for (let i = 0; i < this.#engines.length; i++)
      this.#engines[i].engine.skin.skin(pass, pose, stateBit('c'), question);
  }

  destroy(): void {
    this.#skin.destroy();
    this.#marks.destroy();
    for (const { engine } of this.#engines) engine.destroy();
  }
}

/** All versions of one model hide the same: what the document being worked on does, or else the leftmost of them. */
function leadingVersion(picture: Picture, doc: Document): Document {
  if (picture.doc.model === doc.model) return picture.doc;
  for (let i = 0; i < picture.panes.length; i++)
    if (picture.panes[i].doc.model === doc.model) return picture.panes[i].doc;
  return doc;
}
