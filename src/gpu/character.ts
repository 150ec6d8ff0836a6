import type { Model } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import type { Pane } from '../weights/engine-weights.ts';
import { EngineSkin } from './engine-skin.ts';
import { stateIn, type Picture } from './frame.ts';
import { Marks } from './marks.ts';
import { GpuSkin, stateBit } from './skinning.ts';
import { Surface } from './surface.ts';

/** Everything on the GPU that belongs to one model. */
export class Character {
  readonly model: Model;
  readonly surface: Surface;
  readonly marks: Marks;

  readonly #device: GPUDevice;
  readonly #skin: GpuSkin;
  readonly #onGap: (metres: number) => void;
  /** Only while its pane is shown. */
  #engine: EngineSkin | undefined;

  constructor(device: GPUDevice, model: Model, onGap: (metres: number) => void) {
    [this.#device, this.model, this.#onGap] = [device, model, onGap];
    this.surface = new Surface(device, model);
    this.#skin = new GpuSkin(device, model);
    this.marks = new Marks(device, model.vertexCount);
  }

  /** Uploads what has changed, until `deadline` by `performance.now()`. Returns whether it can now be drawn. */
  sync({ doc, panes, engine, map, selection }: Picture, deadline: number): boolean {
    if (!this.surface.sync(deadline) || !this.#skin.sync(doc, deadline)) return false;
    this.marks.sync(map, selection);
    if (panes.includes('engine')) {
      this.#engine ??= new EngineSkin(this.#device, this.model, this.#onGap);
      return this.#engine.sync(doc, engine, deadline);
    }
    this.#engine?.destroy();
    this.#engine = undefined;
    return true;
  }

  skin(pass: GPUComputePassEncoder, picture: Picture, pose: Pose): void {
    const { panes, view, reference, bone } = picture;
    let states = view === 'distance' ? stateBit(reference) : 0;
    for (let i = 0; i < panes.length; i++) states |= stateBit(stateIn(picture, panes[i]));
    const question =
      view === 'weight' ? bone : view === 'total' ? 'total' : view === 'bones' ? 'colors' : undefined;
    this.#skin.skin(pass, pose, states, question);
    this.#engine?.skin.skin(pass, pose, stateBit('c'), question);
  }

  /** After the frame has been submitted. */
  measureEngine({ engine }: Picture): void {
    this.#engine?.measure(this.#skin.vertices(engine.state));
  }

  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex, as last skinned. */
  vertices(pane: Pane): GPUBuffer {
    return pane === 'engine' ? (this.#engine?.skin ?? this.#skin).vertices('c') : this.#skin.vertices(pane);
  }

  readings(pane: Pane): GPUBuffer {
    return ((pane === 'engine' && this.#engine?.skin) || this.#skin).readings;
  }

  destroy(): void {
    for (const part of [this.surface, this.marks, this.#skin, this.#engine]) part?.destroy();
  }
}
