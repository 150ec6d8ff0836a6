// The range that the values on show need. Hidden vertices have no say in it.
import rangeShader from '../../shaders/range.wgsl?raw';
import { defineKernel } from './kernel.ts';
import { rangeAround, type Range } from './ramp.ts';
import { readBack, Resources } from './resources.ts';
import type { PaneBuffers } from './version.ts';
import { VERTEX_BYTES } from './vertices.ts';

const WORKGROUP_SIZE = 256;
const EXTREMES_BYTES = 8;

const rangeKernel = defineKernel([rangeShader], ['uniform', 'read', 'read', 'write']);

/** One pass over the readings that the last frame left on the GPU. */
export async function rangeOfReadings(
  device: GPUDevice,
  panes: readonly Pick<PaneBuffers, 'readings' | 'lane' | 'surface'>[],
): Promise<Range> {
  const { STORAGE, UNIFORM } = GPUBufferUsage;
  const scratch = new Resources(device);
  try {
    const extremes = scratch.buffer('extremes', STORAGE, EXTREMES_BYTES);
    const bytes = await readBack(device, EXTREMES_BYTES, (encoder, staging) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(rangeKernel(device).pipeline());
      for (const { readings, lane, surface } of panes) {
        const uniforms = scratch.buffer('lane', UNIFORM, Uint32Array.of(lane));
        pass.setBindGroup(0, rangeKernel(device).bind([uniforms, readings, surface.vertexFlags, extremes]));
        pass.dispatchWorkgroups(Math.ceil(readings.size / VERTEX_BYTES / WORKGROUP_SIZE));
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
