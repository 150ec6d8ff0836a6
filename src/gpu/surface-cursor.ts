// The surface brush's cursor. A ring drawn by distance through space would also show on the next finger.
import cursorShader from '../../shaders/cursor.wgsl?raw';
import type { PatchCorner } from '../brushes/surface-brush.ts';
import { derived } from '../model/derived.ts';
import { bindGroup, groupLayout } from './kernel.ts';
import { canvasTarget, depthTest, drawingLayout, drawingModule, SAMPLES, vertexBuffer } from './pipelines.ts';
import type { Resources } from './resources.ts';

/** A corner is its offset, its detour and its vertex. */
const CORNER_WORDS = 5;

const verticesLayout = derived((device: GPUDevice) => groupLayout(device, GPUShaderStage.VERTEX, ['read']));

const cursorPipeline = derived((device: GPUDevice) => {
  const module = drawingModule(device, cursorShader);
  return device.createRenderPipeline({
    layout: drawingLayout(device, verticesLayout(device)),
    vertex: {
      module,
      entryPoint: 'vertex',
      buffers: [vertexBuffer(4 * CORNER_WORDS, [0, 'float32x4', 0], [1, 'uint32', 16])],
    },
    fragment: { module, entryPoint: 'fragment', targets: [canvasTarget('one')] },
    depthStencil: depthTest(false),
    multisample: { count: SAMPLES },
  });
});

export function packPatch(corners: readonly PatchCorner[]): Float32Array {
  const floats = new Float32Array(CORNER_WORDS * corners.length);
  const words = new Uint32Array(floats.buffer);
  corners.forEach(({ vertex, offset, detour }, i) => {
    floats.set(offset, CORNER_WORDS * i);
    floats[CORNER_WORDS * i + 3] = detour;
    words[CORNER_WORDS * i + 4] = vertex;
  });
  return floats;
}

export class SurfaceCursor {
  readonly #resources: Resources;
  #uploaded: { readonly patch: Float32Array; readonly buffer: GPUBuffer } | undefined;

  constructor(resources: Resources) {
    this.#resources = resources;
  }

  /** Over one pane's surface, whose skinned `vertices` it rides on. `patch` is from `packPatch`. */
  draw(pass: GPURenderPassEncoder, patch: Float32Array, vertices: GPUBuffer): void {
    const { device } = this.#resources;
    if (this.#uploaded?.patch !== patch) {
      this.#resources.free(this.#uploaded?.buffer);
      this.#uploaded = { patch, buffer: this.#resources.buffer('cursor', GPUBufferUsage.VERTEX, patch) };
    }
    pass.setPipeline(cursorPipeline(device));
    pass.setBindGroup(1, bindGroup(device, verticesLayout(device), [vertices]));
    pass.setVertexBuffer(0, this.#uploaded.buffer);
    pass.draw(patch.length / CORNER_WORDS);
  }
}
