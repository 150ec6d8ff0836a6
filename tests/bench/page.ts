// Runs in the browser. Each group gets a page and a device of its own.
import { requestDevice } from '../../src/gpu/device.ts';

const GROUPS = {
  frame: async () => (await import('./frames.ts')).frames,
  skin: async () => (await import('./skinning.ts')).skinning,
  pose: async () => (await import('./posing.ts')).posing,
  ik: async () => (await import('./chains.ts')).chains,
  loading: async () => (await import('./loading.ts')).loading,
  paint: async () => (await import('./painting.ts')).painting,
};

window.bench = {
  adapter: async () => {
    const { vendor, architecture, description, isFallbackAdapter } = (await requestDevice()).adapterInfo;
    return { name: [vendor, architecture, description].filter(Boolean).join(' '), isFallbackAdapter };
  },
  run: async (group, ids) => (await GROUPS[group]())(ids, await requestDevice()),
};
