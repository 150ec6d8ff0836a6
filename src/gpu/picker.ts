// Finds the posed surface under the pointer, from the vertices that the GPU has already skinned.
import gatherShader from '../../shaders/gather.wgsl?raw';
import sceneShader from '../../shaders/scene.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import { toTriple, type Triple } from '../math/types.ts';
import type { Lens } from './frame.ts';
import { bindGroup, defineKernel } from './kernel.ts';
import { drawForPicking, PICK_FORMAT } from './pick-pass.ts';
import { DEPTH_FORMAT, depthAttachment, sceneLayout } from './pipelines.ts';
import { readBack, readBuffer, Resources } from './resources.ts';
import type { PaneBuffers } from './version.ts';
import { VERTEX_BYTES } from './vertices.ts';

/** The most dabs that one `gather` takes. Their index shares a word with the vertex, from this bit up. */
export const MAX_DABS = 32;
const DAB_SHIFT = 27;
const ENTRY_BYTES = 8;
/** Most strokes fit in this, and so need one trip to the GPU. */
const FIRST_READ = 2 ** 16;

export interface Hit {
  readonly position: Triple;
  /** The triangle there, numbered through all parts, and its corners. */
  readonly triangle: number;
  readonly corners: readonly number[];
}

export interface Query {
  /** Whether covered vertices count. A dab is then a circle on the screen, and otherwise a sphere on the surface. */
  readonly through: boolean;
  /** In the pane's CSS pixels: x, y and radius. */
  readonly dabs: readonly (readonly number[])[];
}

/** The vertices in one dab, each with its distance from the centre in radii. */
export type Gathered = Map<number, number>;

/** One pane as it was once drawn, whatever has happened to the camera, the pose and the weights since. */
export interface FrozenPane {
  /** One result for each dab. It must not be asked once its model has left the screen. */
  gather(query: Query): Promise<Gathered[]>;
  /** `x` and `y` are in the pane's CSS pixels. */
  pick(x: number, y: number): Promise<Hit | null>;
  destroy(): void;
}

/** What picking needs of a lens. The rest is in the scene's buffer. */
type Frame = Pick<Lens, 'width' | 'height' | 'pixelSize'>;

interface Sources {
  /** Panes count from the left. */
  readonly buffersOf: (pane: number) => Pick<PaneBuffers, 'vertices' | 'surface'>;
  readonly scene: GPUBindGroup;
  readonly sceneBuffer: GPUBuffer;
}

const gatherKernel = defineKernel(
  [sceneShader, vertexShader, gatherShader],
  ['uniform', 'uniform', 'read', 'read', 'write', 'uintTexture', 'read'],
);

export class Picker {
  readonly #resources: Resources;
  readonly #sources: Sources;
  #textures: Record<'picture' | 'depth', GPUTexture> | undefined;
  /** The pane that the picture shows, while it is current. */
  #drawn: number | undefined;

  constructor(device: GPUDevice, sources: Sources) {
    this.#resources = new Resources(device);
    this.#sources = sources;
  }

  invalidate(): void {
    this.#drawn = undefined;
  }

  /** `x` and `y` are in the pane's CSS pixels. */
  async pick(pane: number, lens: Frame, x: number, y: number): Promise<Hit | null> {
    const { shown } = this.#sources.buffersOf(pane).surface;
    const texture = this.#picture(pane, lens);
    if (!(x >= 0 && y >= 0 && x < texture.width && y < texture.height)) return null;
    const texel = await readBack(this.#resources.device, 16, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture, origin: [Math.floor(x), Math.floor(y)] }, { buffer }, [1, 1]),
    );
    const triangle = new Uint32Array(texel)[3] - 1;
    if (triangle < 0) return null;
    const corners = toTriple(shown.corners, 3 * triangle);
    return { position: toTriple(new Float32Array(texel)), triangle: shown.numberOf(triangle), corners };
  }

  /** Copies the pane's posed vertices and its camera, on the GPU. */
  freeze(pane: number, { width, height, pixelSize }: Frame): FrozenPane {
    const { device } = this.#resources;
    const { vertices, surface } = this.#sources.buffersOf(pane);
    const copies = new Resources(device);
    const encoder = device.createCommandEncoder();
    const copyOf = (source: GPUBuffer, usage: GPUBufferUsageFlags): GPUBuffer => {
      const copy = copies.buffer(source.label, usage, source.size);
      encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
      return copy;
    };
    const buffers = { surface, vertices: copyOf(vertices, GPUBufferUsage.STORAGE) };
    const sceneBuffer = copyOf(this.#sources.sceneBuffer, GPUBufferUsage.UNIFORM);
    device.queue.submit([encoder.finish()]);

    const scene = bindGroup(device, sceneLayout(device), [sceneBuffer]);
    const picker = new Picker(device, { scene, sceneBuffer, buffersOf: () => buffers });
    return {
      pick: (x, y) => picker.pick(pane, { width, height, pixelSize }, x, y),
      gather: (query) => picker.gather(pane, { width, height, pixelSize }, query),
      destroy() {
        picker.#resources.destroy();
        copies.destroy();
      },
    };
  }

  /** One result for each dab. */
  async gather(pane: number, lens: Frame, query: Query): Promise<Gathered[]> {
    const entries = await this.#run(pane, lens, query);
    if (!entries) {
      const { dabs } = query;
      const half = dabs.length >> 1;
      const first = await this.gather(pane, lens, { ...query, dabs: dabs.slice(0, half) });
      return [...first, ...(await this.gather(pane, lens, { ...query, dabs: dabs.slice(half) }))];
    }
    const gathered = query.dabs.map((): Gathered => new Map());
    const words = new Uint32Array(entries);
    const floats = new Float32Array(entries);
    for (let i = 0; i < words.length; i += 2) {
      gathered[words[i] >>> DAB_SHIFT].set(words[i] & (2 ** DAB_SHIFT - 1), floats[i + 1]);
    }
    return gathered;
  }

  /** Undefined if the dabs hold more entries than there is room for, which a single one never does. */
  async #run(pane: number, lens: Frame, { through, dabs }: Query): Promise<ArrayBuffer | undefined> {
    const { device } = this.#resources;
    const { sceneBuffer } = this.#sources;
    const { vertices, surface } = this.#sources.buffersOf(pane);
    const { indices, reach } = surface.shown;
    const vertexCount = vertices.size / VERTEX_BYTES;
    const values = new Float32Array(4 + 4 * MAX_DABS);
    new Uint32Array(values.buffer).set([Number(through), dabs.length]);
    values[2] = lens.pixelSize;
    dabs.forEach((dab, i) => values.set(dab, 4 + 4 * i));

    const scratch = new Resources(device);
    try {
      const found = scratch.buffer('brush', GPUBufferUsage.STORAGE, FIRST_READ + ENTRY_BYTES * vertexCount);
      const uniforms = scratch.buffer('dabs', GPUBufferUsage.UNIFORM, values);
      const picture = this.#picture(pane, lens).createView();
      const first = await readBack(device, FIRST_READ, (encoder, staging) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(gatherKernel(device).pipeline());
        pass.setBindGroup(
          0,
          gatherKernel(device).bind([sceneBuffer, uniforms, vertices, indices, found, picture, reach]),
        );
        pass.dispatchWorkgroups(Math.ceil(vertexCount / 256));
        pass.end();
        encoder.copyBufferToBuffer(found, 0, staging, 0, FIRST_READ);
      });
      const end = ENTRY_BYTES * (1 + new Uint32Array(first)[0]);
      if (end <= FIRST_READ) return first.slice(ENTRY_BYTES, end);
      return end <= found.size ? await readBuffer(device, found, end - ENTRY_BYTES, ENTRY_BYTES) : undefined;
    } finally {
      scratch.destroy();
    }
  }

  #picture(pane: number, lens: Frame): GPUTexture {
    const size = [Math.max(Math.round(lens.width), 1), Math.max(Math.round(lens.height), 1)];
    if (this.#textures?.picture.width !== size[0] || this.#textures.picture.height !== size[1]) {
      this.#resources.free(this.#textures?.picture);
      this.#resources.free(this.#textures?.depth);
      const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
      this.#textures = {
        picture: this.#resources.texture({
          size,
          format: PICK_FORMAT,
          usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC,
        }),
        depth: this.#resources.texture({ size, format: DEPTH_FORMAT, usage: RENDER_ATTACHMENT }),
      };
      this.invalidate();
    }
    const { picture, depth } = this.#textures;
    if (this.#drawn === pane) return picture;
    this.#drawn = pane;

    const { device } = this.#resources;
    const { scene } = this.#sources;
    const { vertices, surface } = this.#sources.buffersOf(pane);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: picture.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: depthAttachment(depth.createView()),
    });
    pass.setBindGroup(0, scene);
    drawForPicking(device, pass, surface, vertices);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return picture;
  }
}
