// Runs in the browser. Each group gets a page and a device of its own.
import { requestDevice } from '../../src/gpu/device.ts';
import { loading } from './loading.ts';
import { painting } from './painting.ts';
import { chain, frame } from './posing.ts';
import { skinning } from './skinning.ts';

const GROUPS = {
  skin: skinning,
  frame,
  ik: async () => [...(await chain(8)), ...(await chain(32))],
  load: loading,
  paint: painting,
};

window.bench = {
  groups: Object.keys(GROUPS),
  adapter: async () => {
    const { vendor, architecture, description, isFallbackAdapter } = (await requestDevice()).adapterInfo;
    return { name: [vendor, architecture, description].filter(Boolean).join(' '), isFallbackAdapter };
  },
  run: async (group) => GROUPS[group](await requestDevice()),
};
