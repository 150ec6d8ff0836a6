import gapShader from '../../shaders/gap.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import type { Document, Model } from '../model/document.ts';
import { emptyDocument } from '../model/import/assemble.ts';
import { EngineMaps } from '../weights/engine-maps.ts';
import type { EngineSettings } from '../weights/engine-weights.ts';
import { defineKernel } from './kernel.ts';
import { readBack, Resources } from './resources.ts';
import { GpuSkin } from './skinning.ts';
import { VERTEX_BYTES } from './vertices.ts';

/** The least time between two readings of the gap, in milliseconds. */
const GAP_INTERVAL = 200;

const gapKernel = defineKernel([vertexShader, gapShader], ['read', 'read', 'write']);

/** The engine pane. Its weights come from the code that Export runs, and are skinned as a state C of their own. */
export class EngineSkin {
  readonly skin: GpuSkin;

  readonly #resources: Resources;
  readonly #maps: EngineMaps;
  readonly #largest: GPUBuffer;
  readonly #onGap: (metres: number) => void;
  /** The skinning to measure against, while the last reading is out of date. */
  #unmeasured: GPUBuffer | undefined;
  #measuring = false;

  /** `onGap` gets the furthest that any vertex is from its source. */
  constructor(device: GPUDevice, model: Model, onGap: (metres: number) => void) {
    this.#resources = new Resources(device);
    this.#maps = new EngineMaps({ ...emptyDocument(), model });
    this.#largest = this.#resources.buffer('largest gap', GPUBufferUsage.STORAGE, 4);
    this.#onGap = onGap;
    this.skin = new GpuSkin(device, this.#maps.doc.model, { states: ['c'] });
  }

  /** Returns whether all of the weights have arrived. */
  sync(doc: Document, settings: EngineSettings, deadline: number): boolean {
    const complete = this.#maps.sync(doc, settings, () => performance.now() < deadline);
    return complete && this.skin.sync(this.#maps.doc, deadline, settings.raw);
  }

  /** Call it after submitting a frame. A reading that a lost device drops is made again by the next one's pane. */
  measure(source: GPUBuffer): void {
    this.#unmeasured = source;
    if (!this.#measuring) this.#keepMeasuring().catch(() => undefined);
  }

  destroy(): void {
    this.#unmeasured = undefined;
    this.skin.destroy();
    this.#resources.destroy();
  }

  async #keepMeasuring(): Promise<void> {
    const { device } = this.#resources;
    this.#measuring = true;
    for (let source = this.#unmeasured; source; source = this.#unmeasured) {
      this.#unmeasured = undefined;
      const group = gapKernel(device).bind([source, this.skin.vertices('c'), this.#largest]);
      const groups = Math.ceil(source.size / VERTEX_BYTES / 256);
      const bytes = await readBack(device, 4, (encoder, staging) => {
        encoder.clearBuffer(this.#largest);
        const pass = encoder.beginComputePass();
        pass.setPipeline(gapKernel(device).pipeline());
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(groups);
        pass.end();
        encoder.copyBufferToBuffer(this.#largest, 0, staging, 0, 4);
      });
      this.#onGap(new Float32Array(bytes)[0]);
      await new Promise((resolve) => setTimeout(resolve, GAP_INTERVAL));
    }
    this.#measuring = false;
  }
}
