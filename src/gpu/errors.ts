// WebGPU reports a failure later, and meanwhile hands out an invalid object. Error scopes catch the report in every
// browser, whereas Safari 26 has no `uncapturederror`.

const ALLOCATION: readonly GPUErrorFilter[] = ['out-of-memory'];
const EVERYTHING: readonly GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];

const listeners = new WeakMap<GPUDevice, (error: GPUError) => void>();

/** A device has one listener, which hears of errors inside the scopes below, and of others if the browser tells. */
export function listenForErrors(device: GPUDevice, listener: (error: GPUError) => void): void {
  listeners.set(device, listener);
  device.addEventListener('uncapturederror', ({ error }) => listener(error));
}

/** Runs `create`, and tells the listener if memory ran out. */
export const allocating = <T>(device: GPUDevice, create: () => T): T => scoped(device, ALLOCATION, create);

/** Runs `work`, and tells the listener of its first error of each kind. Only what it does at once is covered. */
export const checked = <T>(device: GPUDevice, work: () => T): T => scoped(device, EVERYTHING, work);

/** The last filter is the innermost, and reports first. */
function scoped<T>(device: GPUDevice, filters: readonly GPUErrorFilter[], work: () => T): T {
  const listener = listeners.get(device);
  if (!listener) return work();
  for (const filter of filters) device.pushErrorScope(filter);
  try {
    return work();
  } finally {
    for (let i = 0; i < filters.length; i++) {
      // A browser may reject when the device is lost, which `device.lost` reports.
      device.popErrorScope().then(
        (error) => error && listener(error),
        () => undefined,
      );
    }
  }
}
