import { PAGE_SIZE } from '../model/weight-map.ts';
import type { Batch, Extent } from './influence-arena.ts';
import { WORKGROUP_SIZE, type Bindable, type Kernel } from './kernel.ts';

const GROUPS_PER_PAGE = PAGE_SIZE / WORKGROUP_SIZE;

/** A kernel that includes `shaders/arena.wgsl`, bound to each batch of an arena. It runs once for each vertex. */
export class PageDispatch {
  readonly #batches: readonly Batch[];
  readonly #groups: readonly Record<Extent, GPUBindGroup>[];

  /** `shared` are bindings 1 to 3, and `own` those from 5 on. */
  constructor(
    kernel: Kernel,
    batches: readonly Batch[],
    shared: readonly Bindable[],
    own: readonly Bindable[] = [],
  ) {
    this.#batches = batches;
    this.#groups = batches.map(({ tables, arena }) => ({
      all: kernel.bind([tables.all.buffer, ...shared, arena, ...own]),
      changed: kernel.bind([tables.changed.buffer, ...shared, arena, ...own]),
    }));
  }

  run(pass: GPUComputePassEncoder, pipeline: GPUComputePipeline, extent: Extent): void {
    pass.setPipeline(pipeline);
    for (let i = 0; i < this.#batches.length; i++) {
      const { count } = this.#batches[i].tables[extent];
      if (count === 0) continue;
      pass.setBindGroup(0, this.#groups[i][extent]);
      pass.dispatchWorkgroups(GROUPS_PER_PAGE, count);
    }
  }
}
