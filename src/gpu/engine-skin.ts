import gapShader from '../../shaders/gap.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import type { Document } from '../model/document.ts';
import { EngineMaps } from '../weights/engine-maps.ts';
import { sameSettings, type EngineSettings } from '../weights/engine-weights.ts';
import { defineKernel } from './kernel.ts';
import { readBack, Resources } from './resources.ts';
import { GpuSkin } from './skinning.ts';
import type { StoredVertices } from './stored-vertices.ts';
import { VERTEX_BYTES } from './vertices.ts';

/** The least time between two readings of the gap, in milliseconds. */
const GAP_INTERVAL = 200;

const gapKernel = defineKernel([vertexShader, gapShader], ['read', 'read', 'write']);

/** What an engine makes of a document. Its weights come from the code that Export runs, and are skinned as a state C of their own. */
export class EngineSkin {
  readonly skin: GpuSkin;

  readonly #resources: Resources;
  readonly #maps: EngineMaps;
  readonly #largest: GPUBuffer;
  /** While the last reading is out of date: the vertices to measure against, and who gets the result. */
  #request: { source: GPUBuffer; onGap: (metres: number) => void } | undefined;
  #measuring = false;
  /** What the weights come from. A reading of anything else is dropped. */
  #subject: { doc: Document; settings: EngineSettings } | undefined;
  #onGap: ((metres: number) => void) | undefined;

  constructor(stored: StoredVertices, doc: Document) {
    this.#resources = new Resources(stored.device);
    this.#maps = new EngineMaps(doc);
    this.#largest = this.#resources.buffer('largest gap', GPUBufferUsage.STORAGE, 4);
    this.skin = new GpuSkin(stored, { states: ['c'] });
  }

  /** Returns whether all of the weights have arrived. */
  sync(doc: Document, settings: EngineSettings, deadline: number): boolean {
    if (this.#subject?.doc !== doc || !sameSettings(this.#subject.settings, settings)) {
      this.#subject = { doc, settings };
      this.#request = undefined;
      this.#onGap?.(NaN);
    }
    const complete = this.#maps.sync(doc, settings, () => performance.now() < deadline);
    return complete && this.skin.sync(this.#maps.doc, deadline, settings.raw);
  }

  /**
   * Tells `onGap` the furthest that any vertex is from its place in `source`. Call it after submitting a frame.
   * It is told NaN when the weights change, until those have been measured.
   * A reading that a lost device drops is made again after the first frame of the next device.
   */
  measure(source: GPUBuffer, onGap: (metres: number) => void): void {
    this.#request = { source, onGap };
    this.#onGap = onGap;
    if (!this.#measuring) this.#keepMeasuring().catch(() => undefined);
  }

  destroy(): void {
    this.#request = undefined;
    this.#subject = undefined;
    this.skin.destroy();
    this.#resources.destroy();
  }

  async #keepMeasuring(): Promise<void> {
    const { device } = this.#resources;
    this.#measuring = true;
    while (this.#request) {
      const { source, onGap } = this.#request;
      const subject = this.#subject;
      this.#request = undefined;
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
      if (subject === this.#subject) onGap(new Float32Array(bytes)[0]);
      await new Promise((resolve) => setTimeout(resolve, GAP_INTERVAL));
    }
    this.#measuring = false;
  }
}
