// The range that the values on show need. Hidden vertices have no say in it.
import rangeShader from '../../shaders/range.wgsl?raw';
import type { Document } from '../model/document.ts';
import { HIDDEN, visibilityOf } from '../model/mesh/visibility.ts';
import { defineKernel } from './kernel.ts';
import { rangeAround, type Range } from './ramp.ts';
import { readBack, Resources } from './resources.ts';
import type { PaneBuffers } from './version.ts';

const WORKGROUP_SIZE = 256;
const EXTREMES_BYTES = 8;

const rangeKernel = defineKernel([rangeShader], ['uniform', 'read', 'read', 'write']);

/** One pass over the readings that the last frame left on the GPU. All of `panes` show `doc`. */
export async function rangeOfReadings(
  device: GPUDevice,
  doc: Document,
  panes: readonly Pick<PaneBuffers, 'readings' | 'lane'>[],
): Promise<Range> {
  const { STORAGE, UNIFORM } = GPUBufferUsage;
  const { vertexCount } = doc.model;
  const { vertices, any } = visibilityOf(doc);
  const scratch = new Resources(device);
  try {
    const extremes = scratch.buffer('extremes', STORAGE, EXTREMES_BYTES);
    const flags = scratch.buffer(
      'vertex flags',
      STORAGE,
      any & HIDDEN ? inWords(vertices) : paddedSize(vertices),
    );
    const bytes = await readBack(device, EXTREMES_BYTES, (encoder, staging) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(rangeKernel(device).pipeline());
      for (const { readings, lane } of panes) {
        const uniforms = scratch.buffer('lane', UNIFORM, Uint32Array.of(lane));
        pass.setBindGroup(0, rangeKernel(device).bind([uniforms, readings, flags, extremes]));
        pass.dispatchWorkgroups(Math.ceil(vertexCount / WORKGROUP_SIZE));
      }
      pass.end();
      encoder.copyBufferToBuffer(extremes, 0, staging, 0, EXTREMES_BYTES);
    });
    const [belowZero, greatest] = new Float32Array(bytes);
    return rangeAround(-belowZero, greatest);
  } finally {
    scratch.destroy();
  }
}

/** In bytes. A buffer is bound and written in whole words. */
const paddedSize = (bytes: Uint8Array): number => 4 * Math.ceil(bytes.length / 4);

function inWords(bytes: Uint8Array): Uint8Array {
  const padded = new Uint8Array(paddedSize(bytes));
  padded.set(bytes);
  return padded;
}
