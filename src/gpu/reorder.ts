import reorderShader from '../../shaders/reorder.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import { defineKernel, WORKGROUP_SIZE } from './kernel.ts';
import { Resources } from './resources.ts';
import { VERTEX_BYTES } from './vertices.ts';

const reorderKernel = defineKernel([vertexShader, reorderShader], ['read', 'read', 'write']);

/** One file's skinned vertices, in the order of another file's. */
export class Reordered {
  readonly source: GPUBuffer;
  readonly lookup: Int32Array;
  readonly vertices: GPUBuffer;

  readonly #resources: Resources;
  readonly #bindings: GPUBindGroup;

  constructor(device: GPUDevice, source: GPUBuffer, lookup: Int32Array) {
    const { STORAGE, VERTEX } = GPUBufferUsage;
    this.source = source;
    this.lookup = lookup;
    this.#resources = new Resources(device);
    this.vertices = this.#resources.buffer(
      'matched vertices',
      STORAGE | VERTEX,
      VERTEX_BYTES * lookup.length,
    );
    const numbers = this.#resources.buffer('matches', STORAGE, lookup);
    this.#bindings = reorderKernel(device).bind([source, numbers, this.vertices]);
  }

  /** Call it after the source has been skinned. */
  run(pass: GPUComputePassEncoder): void {
    const { device } = this.#resources;
    const groups = Math.ceil(this.lookup.length / WORKGROUP_SIZE);
    pass.setPipeline(reorderKernel(device).pipeline());
    pass.setBindGroup(0, this.#bindings);
    pass.dispatchWorkgroups(Math.min(groups, device.limits.maxComputeWorkgroupsPerDimension));
  }

  destroy(): void {
    this.#resources.destroy();
  }
}
