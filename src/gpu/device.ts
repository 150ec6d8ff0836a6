/** A device with WebGPU's default limits, which every pass stays within. An error says what the browser lacks. */
export async function requestDevice(): Promise<GPUDevice> {
  if (!navigator.gpu) {
    throw new Error(
      isSecureContext
        ? 'This browser does not offer WebGPU.'
        : 'WebGPU needs a page on https or on localhost.',
    );
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('This browser has WebGPU, but found no graphics adapter that it may use.');
  const hasClock = adapter.features.has('timestamp-query');
  return adapter.requestDevice({ requiredFeatures: hasClock ? ['timestamp-query'] : [] });
}
