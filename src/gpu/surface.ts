import type { Model } from '../model/document.ts';
import type { Material } from '../model/scene.ts';
import { Backlog } from './backlog.ts';
import { planDraws, type Draw } from './draws.ts';
import { checked } from './errors.ts';
import { bindGroup } from './kernel.ts';
import { materialLayout, surfacePipeline, wirePipeline } from './pipelines.ts';
import { Resources } from './resources.ts';
import { thinForShadow } from './silhouette.ts';
import { TextureBudget } from './texture-sizes.ts';
import { decodeImage, uploadImage, whiteTexture } from './textures.ts';
import { surfaceAttributes, VERTEX_BYTES, VertexUploader } from './vertices.ts';

/** Blended surfaces write depth, so what is all but invisible must not be drawn. */
const BLEND_CUTOFF = 0.02;
/** With more triangles than this, the shadow is cast by fewer. */
const DENSE = 100_000;
const INDICES_PER_UPLOAD = 2 ** 17;
/** An image is whole in memory while it is decoded: 256 MB at 8,192 texels square. */
const DECODES_AT_ONCE = 2;

/** One model's triangles and materials on the GPU. */
export class Surface {
  /** All parts' triangles, with vertices numbered as in the maps. Both fill up as `sync` is called. */
  readonly triangles: Uint32Array;
  readonly indices: GPUBuffer;
  readonly draws: readonly Draw[];

  readonly #resources: Resources;
  readonly #backlog = new Backlog();
  readonly #model: Model;
  readonly #attributes: GPUBuffer;
  readonly #materials: GPUBindGroup[];
  /** The triangles that cast the shadow. */
  #casters: { buffer: GPUBuffer; count: number };
  #edges: GPUBuffer | undefined;
  #destroyed = false;

  constructor(device: GPUDevice, model: Model) {
    const resources = (this.#resources = new Resources(device));
    const { INDEX, STORAGE, VERTEX } = GPUBufferUsage;
    this.#model = model;
    this.triangles = new Uint32Array(model.parts.reduce((sum, part) => sum + part.indices.length, 0));
    this.indices = resources.buffer('triangles', INDEX | STORAGE | VERTEX, this.triangles.byteLength);
    this.#uploadTriangles();
    const { draws, runs, recordCount } = planDraws(model);
    this.draws = draws;
    this.#attributes = resources.buffer('colours', VERTEX, VERTEX_BYTES * recordCount);
    const uploader = new VertexUploader(resources, this.#backlog, model);
    for (const run of runs)
      uploader.uploadPart(run.part, surfaceAttributes(run), this.#attributes, run.firstRecord);
    this.#casters = { buffer: this.indices, count: this.triangles.length };
    if (this.triangles.length > 3 * DENSE) {
      thinForShadow(model, this.#backlog, (thinned) => {
        this.#casters = {
          buffer: resources.buffer('shadow triangles', INDEX, thinned),
          count: thinned.length,
        };
      });
    }
    const white = whiteTexture(resources);
    this.#materials = model.materials.map((material) => this.#bindMaterial(material, white));
  }

  /** Returns whether the mesh has been uploaded whole. */
  sync(deadline: number): boolean {
    return this.#backlog.work(deadline);
  }

  /**
   * A textured material is plain until its image is in. Gives the names of images that could not be decoded.
   * `detail` is as for `TextureBudget`.
   */
  async loadTextures(detail: number): Promise<string[]> {
    const { images, materials } = this.#model;
    const used = new Set(materials.flatMap(({ texture }) => texture?.image ?? []));
    // Small files go first, so that large ones get what they leave of the budget.
    const waiting = [...used].sort((a, b) => images[a].bytes.length - images[b].bytes.length);
    const budget = new TextureBudget(waiting.length, detail);
    const failed: string[] = [];
    const loadInTurn = async (): Promise<void> => {
      while (waiting.length > 0 && !this.#destroyed) {
        const image = waiting.shift()!;
        const bitmap = await decodeImage(images[image], budget).catch(() => undefined);
        if (bitmap) await this.#showImage(image, bitmap);
        else failed.push(images[image].name);
      }
    };
    await Promise.all(Array.from({ length: DECODES_AT_ONCE }, loadInTurn));
    return failed;
  }

  /** Closes the bitmap. Resolves once the GPU has taken it, so that copies do not pile up. */
  async #showImage(image: number, bitmap: ImageBitmap): Promise<void> {
    const { device } = this.#resources;
    const view = !this.#destroyed && checked(device, () => uploadImage(this.#resources, bitmap));
    bitmap.close();
    if (!view) return;
    this.#model.materials.forEach((material, i) => {
      if (material.texture?.image === image) this.#materials[i] = this.#bindMaterial(material, view);
    });
    // A lost device may reject, and is dealt with elsewhere.
    await device.queue.onSubmittedWorkDone().catch(() => undefined);
  }

  /** The caller sets the scene, and all vertex buffers but the second. `lane` says which word of each reading to show. */
  draw(pass: GPURenderPassEncoder, lane: number, look: number): void {
    pass.setIndexBuffer(this.indices, 'uint32');
    for (let i = 0; i < this.draws.length; i++) {
      const { first, count, material, style, recordShift } = this.draws[i];
      pass.setVertexBuffer(1, this.#attributes, VERTEX_BYTES * recordShift);
      pass.setPipeline(surfacePipeline(this.#resources.device, style | look));
      pass.setBindGroup(1, this.#materials[material]);
      pass.drawIndexed(count, 1, first, 0, lane);
    }
  }

  drawCasters(pass: GPURenderPassEncoder): void {
    if (this.#casters.count === 0) return;
    pass.setIndexBuffer(this.#casters.buffer, 'uint32');
    pass.drawIndexed(this.#casters.count);
  }

  drawWireframe(pass: GPURenderPassEncoder): void {
    if (this.triangles.length === 0) return;
    this.#edges ??= this.#resources.buffer('edges', GPUBufferUsage.INDEX, edgesOf(this.triangles));
    pass.setPipeline(wirePipeline(this.#resources.device));
    pass.setIndexBuffer(this.#edges, 'uint32');
    pass.drawIndexed(2 * this.triangles.length);
  }

  destroy(): void {
    this.#destroyed = true;
    this.#resources.destroy();
  }

  #uploadTriangles(): void {
    let next = 0;
    for (const { indices, firstVertex } of this.#model.parts) {
      const partStart = next;
      next += indices.length;
      this.#backlog.addEach(indices.length, INDICES_PER_UPLOAD, (from, end) => {
        const stretch = this.triangles.subarray(partStart + from, partStart + end);
        for (let i = 0; i < stretch.length; i++) stretch[i] = firstVertex + indices[from + i];
        this.#resources.write(this.indices, 4 * (partStart + from), stretch);
      });
    }
  }

  #bindMaterial(material: Material, texture: GPUTextureView): GPUBindGroup {
    const { device } = this.#resources;
    const { color, emissive, roughness, alphaMode, alphaCutoff, unlit } = material;
    const cutoff = { opaque: -1, mask: alphaCutoff, blend: BLEND_CUTOFF }[alphaMode];
    const values = Float32Array.of(
      ...color,
      ...emissive,
      roughness,
      cutoff,
      Number(alphaMode === 'blend'),
      Number(unlit),
      0,
    );
    const sampler = device.createSampler({
      addressModeU: material.texture?.wrapU,
      addressModeV: material.texture?.wrapV,
      magFilter: material.texture?.nearest ? 'nearest' : 'linear',
      minFilter: 'linear',
      mipmapFilter: 'linear',
    });
    const uniforms = this.#resources.buffer('material', GPUBufferUsage.UNIFORM, values);
    return bindGroup(device, materialLayout(device), [uniforms, texture, sampler]);
  }
}

/** Two indices for each side of each triangle. */
const edgesOf = (triangles: Uint32Array): Uint32Array =>
  new Uint32Array(2 * triangles.length).map(
    (_, i) => triangles[3 * Math.floor(i / 6) + ((((i % 6) + 1) >> 1) % 3)],
  );
