/** Those that say nothing of being a fallback, as when a flag or a virtual machine has chosen them. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|softpipe|basic render|\bwarp\b|software/i;

export interface Adapter {
  /** As much as the browser tells, which may be nothing. */
  readonly name: string;
  /** It draws on the CPU. */
  readonly isSoftware: boolean;
}

/** Chrome before 132 has no `adapterInfo`. */
export function adapterOf({ adapterInfo: info = {} }: { adapterInfo?: Partial<GPUAdapterInfo> }): Adapter {
  const words = [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
  return {
    name: info.description || words || 'Not named by this browser',
    isSoftware: info.isFallbackAdapter || SOFTWARE.test(`${words} ${info.description}`),
  };
}
