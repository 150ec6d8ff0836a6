import type { Model } from '../model/document.ts';
import type { Visibility } from '../model/mesh/visibility.ts';
import type { Material } from '../model/scene.ts';
import { Backlog } from './backlog.ts';
import { planDraws } from './draws.ts';
import { checked } from './errors.ts';
import { bindGroup } from './kernel.ts';
import { materialLayout, surfacePipeline, wirePipeline } from './pipelines.ts';
import { Resources } from './resources.ts';
import { ShownTriangles, type IndexBuffer, type TriangleList } from './shown-triangles.ts';
import { thinForShadow, type Thinned } from './silhouette.ts';
import { TextureBudget } from './texture-sizes.ts';
import { decodeImage, uploadImage, whiteTexture } from './textures.ts';
import { surfaceAttributes, VERTEX_BYTES, VertexUploader } from './vertices.ts';

/** Blended surfaces write depth, so what is all but invisible must not be drawn. */
const BLEND_CUTOFF = 0.02;
/** How much of an X-rayed surface's own colour shows, for each channel. */
const XRAY_OPACITY = [0.25, 0.25, 0.25, 0.25];
/** With more triangles than this, the shadow is cast by fewer. */
const DENSE = 100_000;
const INDICES_PER_UPLOAD = 2 ** 17;
/** An image is whole in memory while it is decoded: 256 MB at 8,192 texels square. */
const DECODES_AT_ONCE = 2;

/** One model's triangles and materials on the GPU. */
export class Surface {
  /** Texture coordinates and colours, as `planDraws` lays them out. */
  readonly records: GPUBuffer;
  readonly materials: GPUBindGroup[];

  readonly #resources: Resources;
  readonly #backlog = new Backlog();
  readonly #model: Model;
  /** All parts' triangles. They fill up as `sync` is called. */
  readonly #all: TriangleList;
  #thinned: Thinned | undefined;
  #shown: ShownTriangles | undefined;
  #flags: { of: Visibility; buffer: GPUBuffer } | undefined;
  #destroyed = false;

  constructor(device: GPUDevice, model: Model) {
    const resources = (this.#resources = new Resources(device));
    const { INDEX, STORAGE, VERTEX } = GPUBufferUsage;
    this.#model = model;
    const corners = new Uint32Array(model.parts.reduce((sum, part) => sum + part.indices.length, 0));
    const indices = resources.buffer('triangles', INDEX | STORAGE | VERTEX, corners.byteLength);
    const { draws, runs, recordCount } = planDraws(model);
    this.#all = { corners, indices, draws };
    this.#uploadTriangles();
    this.records = resources.buffer('colours', STORAGE | VERTEX, VERTEX_BYTES * recordCount);
    const uploader = new VertexUploader(resources, this.#backlog, model);
    for (const run of runs)
      uploader.uploadPart(run.part, surfaceAttributes(run), this.records, run.firstRecord);
    if (corners.length > 3 * DENSE)
      thinForShadow(model, this.#backlog, (thinned) => (this.#thinned = thinned));
    const white = whiteTexture(resources);
    this.materials = model.materials.map((material) => this.#bindMaterial(material, white));
  }

  /** Three vertex numbers for each triangle, hidden or not. */
  get triangles(): GPUBuffer {
    return this.#all.indices;
  }

  /** A byte of visibility flags for each vertex. There is none until `sync` has returned true. */
  get vertexFlags(): GPUBuffer {
    const { visibility } = this.shown;
    if (this.#flags?.of !== visibility) {
      // A buffer is bound and written in whole words.
      const padded = new Uint8Array(4 * Math.ceil(visibility.vertices.length / 4));
      padded.set(visibility.vertices);
      this.#resources.free(this.#flags?.buffer);
      this.#flags = {
        of: visibility,
        buffer: this.#resources.buffer('vertex flags', GPUBufferUsage.STORAGE, padded),
      };
    }
    return this.#flags.buffer;
  }

  /** What is drawn. There is none until `sync` has returned true. */
  get shown(): ShownTriangles {
    return this.#shown!;
  }

  /** Returns whether the mesh has been uploaded whole. */
  sync(visibility: Visibility, deadline: number): boolean {
    if (!this.#backlog.work(deadline)) return false;
    if (this.#shown?.visibility !== visibility) {
      this.#shown?.destroy();
      this.#shown = new ShownTriangles(this.#resources.device, this.#all, visibility, this.#thinned);
    }
    return true;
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
      if (material.texture?.image === image) this.materials[i] = this.#bindMaterial(material, view);
    });
    // A lost device may reject, and is dealt with elsewhere.
    await device.queue.onSubmittedWorkDone().catch(() => undefined);
  }

  /** The caller sets the scene, and all vertex buffers but the second. `lane` says which word of each reading to show. */
  draw(pass: GPURenderPassEncoder, lane: number, look: number): void {
    const { indices, draws } = this.shown;
    pass.setIndexBuffer(indices, 'uint32');
    pass.setBlendConstant(XRAY_OPACITY);
    for (let i = 0; i < draws.length; i++) {
      const { first, count, material, style, recordShift } = draws[i];
      pass.setVertexBuffer(1, this.records, VERTEX_BYTES * recordShift);
      pass.setPipeline(surfacePipeline(this.#resources.device, style | look));
      pass.setBindGroup(1, this.materials[material]);
      pass.drawIndexed(count, 1, first, 0, lane);
    }
  }

  drawCasters(pass: GPURenderPassEncoder): void {
    drawAll(pass, this.shown.casters);
  }

  drawWireframe(pass: GPURenderPassEncoder): void {
    pass.setPipeline(wirePipeline(this.#resources.device));
    drawAll(pass, this.shown.edges);
  }

  destroy(): void {
    this.#destroyed = true;
    this.#shown?.destroy();
    this.#resources.destroy();
  }

  #uploadTriangles(): void {
    let next = 0;
    for (const { indices, firstVertex } of this.#model.parts) {
      const partStart = next;
      next += indices.length;
      this.#backlog.addEach(indices.length, INDICES_PER_UPLOAD, (from, end) => {
        const stretch = this.#all.corners.subarray(partStart + from, partStart + end);
        for (let i = 0; i < stretch.length; i++) stretch[i] = firstVertex + indices[from + i];
        this.#resources.write(this.#all.indices, 4 * (partStart + from), stretch);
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

function drawAll(pass: GPURenderPassEncoder, { buffer, count }: IndexBuffer): void {
  if (count === 0) return;
  pass.setIndexBuffer(buffer, 'uint32');
  pass.drawIndexed(count);
}
