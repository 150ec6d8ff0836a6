import arenaShader from '../../shaders/arena.wgsl?raw';
import fieldsShader from '../../shaders/fields.wgsl?raw';
import influencesShader from '../../shaders/influences.wgsl?raw';
import paletteShader from '../../shaders/palette.wgsl?raw';
import slotWeightsShader from '../../shaders/slot-weights.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import { STATES, type State } from '../model/rig.ts';
import { defineKernel, type Bindable, type BindingKind, type Kernel } from './kernel.ts';
import type { Resources } from './resources.ts';
import { GROUPS_PER_PAGE, type GpuSkin, type ResolvedWeights } from './skinning.ts';

const MAPLESS = 1 << 0;
const RAW = 1 << 1;
const BLENDS = 1 << 2;

/** A kernel that includes `shaders/slot-weights.wgsl` and `palette.wgsl`. `kinds` are its own bindings, from 8 on. */
export const defineWeightsKernel = (
  source: string,
  kinds: readonly BindingKind[],
): ((device: GPUDevice) => Kernel) =>
  defineKernel(
    [arenaShader, fieldsShader, influencesShader, vertexShader, paletteShader, slotWeightsShader, source],
    ['uniform', 'read', 'uniform', 'read', 'read', 'floatTexture', 'nearestSampler', 'uniform', ...kinds],
    ['MAPLESS', 'RAW', 'BLENDS'],
  );

/** Runs such a kernel for each vertex, on one state's weights as a `GpuSkin` has resolved them. */
export class WeightsPass {
  readonly #kernel: Kernel;
  readonly #skin: GpuSkin;
  readonly #state: GPUBuffer;
  readonly #sampler: GPUSampler;
  #bound:
    | { batches: ResolvedWeights['batches']; palette: GPUTextureView; own: readonly Bindable[] }
    | undefined;
  #groups: GPUBindGroup[] = [];

  constructor(resources: Resources, kernel: Kernel, skin: GpuSkin, state: State) {
    this.#kernel = kernel;
    this.#skin = skin;
    this.#state = resources.buffer('state', GPUBufferUsage.UNIFORM, Uint32Array.of(STATES.indexOf(state)));
    this.#sampler = resources.device.createSampler();
  }

  /** Call it after the skin's own dispatch. */
  run(pass: GPUComputePassEncoder, palette: GPUTextureView, own: readonly Bindable[]): void {
    const { batches, mapless, raw, blends } = this.#skin.weights;
    const bound = this.#bound;
    if (
      bound?.batches !== batches ||
      bound.palette !== palette ||
      own.some((one, i) => one !== bound.own[i])
    ) {
      this.#bound = { batches, palette, own };
      this.#groups = batches.map(({ shared }) =>
        this.#kernel.bind([...shared, palette, this.#sampler, this.#state, ...own]),
      );
    }
    pass.setPipeline(
      this.#kernel.pipeline((mapless ? MAPLESS : 0) | (raw ? RAW : 0) | (blends ? BLENDS : 0)),
    );
    for (let i = 0; i < batches.length; i++) {
      pass.setBindGroup(0, this.#groups[i]);
      pass.dispatchWorkgroups(GROUPS_PER_PAGE, batches[i].batch.pages.length);
    }
  }
}
