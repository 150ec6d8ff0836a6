/** The browser has no WebGPU, or no adapter for it. The message says which. */
export class NoWebGpuError extends Error {}

/** A device with WebGPU's default limits, which every pass stays within. */
export async function requestDevice(): Promise<GPUDevice> {
  if (!navigator.gpu) {
    throw new NoWebGpuError(
      isSecureContext
        ? 'This browser does not offer WebGPU.'
        : 'WebGPU needs a page on https or on localhost.',
    );
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter)
    throw new NoWebGpuError('This browser has WebGPU, but found no graphics adapter that it may use.');
  return adapter.requestDevice();
}
