import type { Model } from '../model/document.ts';
import { Backlog } from './backlog.ts';
import { Morphs } from './morphs.ts';
import { Resources } from './resources.ts';
import { bindPoints, storedVertices, VERTEX_BYTES, VertexUploader } from './vertices.ts';

/** A model's undeformed vertices on the GPU. Every skin of that model reads from the same ones. */
export class StoredVertices {
  readonly device: GPUDevice;
  readonly model: Model;
  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex, as last morphed. */
  readonly vertices: GPUBuffer;
  /** A `BindPoint` of `shaders/arena.wgsl` for each vertex. */
  readonly bindPoints: GPUBuffer;
  readonly morphs: Morphs;

  readonly #resources: Resources;
  readonly #backlog = new Backlog();

  constructor(device: GPUDevice, model: Model) {
    const resources = new Resources(device);
    const bytes = VERTEX_BYTES * model.vertexCount;
    this.device = device;
    this.model = model;
    this.#resources = resources;
    this.vertices = resources.buffer('vertices', GPUBufferUsage.STORAGE, bytes);
    this.bindPoints = resources.buffer('bind positions', GPUBufferUsage.STORAGE, bytes);
    const uploader = new VertexUploader(resources, this.#backlog, model);
    uploader.uploadAll(storedVertices, this.vertices);
    uploader.uploadAll(bindPoints, this.bindPoints);
    this.morphs = new Morphs(resources, this.#backlog, model, this.vertices);
  }

  /** Uploads until `deadline`, by `performance.now()`. Returns whether all vertices have arrived. */
  sync(deadline: number): boolean {
    return this.#backlog.work(deadline);
  }

  destroy(): void {
    this.#resources.destroy();
  }
}
