import { determinant } from '../math/affine.ts';
import type { Model } from '../model/document.ts';
import type { Material } from '../model/scene.ts';
import { Backlog } from './backlog.ts';
import { bindGroup } from './kernel.ts';
import {
  BLENDED,
  CUT_OUT,
  DOUBLE_SIDED,
  materialLayout,
  MIRRORED,
  surfacePipeline,
  TEXTURED,
  wirePipeline,
} from './pipelines.ts';
import { Resources } from './resources.ts';
import { thinForShadow } from './silhouette.ts';
import { decodeImage, uploadImage, whiteTexture } from './textures.ts';
import { surfaceAttributes, uploadVertices, VERTEX_BYTES } from './vertices.ts';

/** Blended surfaces write depth, so what is all but invisible must not be drawn. */
const BLEND_CUTOFF = 0.02;
/** With more triangles than this, the shadow is cast by fewer. */
const DENSE = 100_000;
const INDICES_PER_UPLOAD = 2 ** 17;
const ALPHA_STYLES = { opaque: 0, mask: CUT_OUT, blend: CUT_OUT | BLENDED };

/** One part's range of the index buffer. */
export interface Draw {
  readonly first: number;
  readonly count: number;
  readonly material: number;
  readonly style: number;
}

/** One model's triangles and materials on the GPU. */
export class Surface {
  /** All parts' triangles, with vertices numbered as in the maps. Both fill up as `sync` is called. */
  readonly triangles: Uint32Array;
  readonly indices: GPUBuffer;
  /** Opaque parts first. */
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
    let next = 0;
    const draws = model.parts.map(({ indices, firstVertex, material, binding }): Draw => {
      const first = next;
      next += indices.length;
      this.#backlog.addEach(indices.length, INDICES_PER_UPLOAD, (from, end) => {
        const stretch = this.triangles.subarray(first + from, first + end);
        for (let i = 0; i < stretch.length; i++) stretch[i] = firstVertex + indices[from + i];
        resources.write(this.indices, 4 * (first + from), stretch);
      });
      const { doubleSided, alphaMode, texture } = model.materials[material];
      const mirrored = determinant(model.bindings[binding].rest) < 0;
      const style =
        (mirrored ? MIRRORED : 0) |
        (doubleSided ? DOUBLE_SIDED : 0) |
        (texture ? TEXTURED : 0) |
        ALPHA_STYLES[alphaMode];
      return { first, count: indices.length, material, style };
    });
    this.draws = draws
      .filter(({ count }) => count > 0)
      .sort((a, b) => (a.style & BLENDED) - (b.style & BLENDED));
    this.indices = resources.buffer('triangles', INDEX | STORAGE | VERTEX, this.triangles.byteLength);
    this.#attributes = resources.buffer('colours', VERTEX, VERTEX_BYTES * model.vertexCount);
    uploadVertices(resources, this.#backlog, model, surfaceAttributes, this.#attributes);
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

  /** Until this resolves, textured materials are plain. It gives the names of images that could not be decoded. */
  async loadTextures(): Promise<string[]> {
    const { images, materials } = this.#model;
    const maxSize = this.#resources.device.limits.maxTextureDimension2D;
    const bitmaps = await Promise.all(
      images.map((image) => decodeImage(image, maxSize).catch(() => undefined)),
    );
    const views = bitmaps.map((bitmap) =>
      bitmap && !this.#destroyed ? uploadImage(this.#resources, bitmap) : undefined,
    );
    for (const bitmap of bitmaps) bitmap?.close();
    materials.forEach((material, i) => {
      const view = material.texture && views[material.texture.image];
      if (view) this.#materials[i] = this.#bindMaterial(material, view);
    });
    return images.filter((_, i) => !bitmaps[i]).map(({ name }) => name);
  }

  /** The caller sets the scene, and all vertex buffers but the second. `pane` is a place in `PANES`. */
  draw(pass: GPURenderPassEncoder, pane: number, look: number): void {
    pass.setVertexBuffer(1, this.#attributes);
    pass.setIndexBuffer(this.indices, 'uint32');
    for (let i = 0; i < this.draws.length; i++) {
      const { first, count, material, style } = this.draws[i];
      pass.setPipeline(surfacePipeline(this.#resources.device, style | look));
      pass.setBindGroup(1, this.#materials[material]);
      pass.drawIndexed(count, 1, first, 0, pane);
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
