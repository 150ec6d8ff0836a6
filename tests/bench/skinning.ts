// Our skinning kernel beside three.js's computeSkinning, and beside a kernel that only moves the same bytes.
import { computeSkinning, Fn, instancedArray, instanceIndex, vec4 } from 'three/tsl';
import { BufferAttribute, WebGPURenderer } from 'three/webgpu';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { Kernel } from '../../src/gpu/kernel.ts';
import { readBuffer, Resources } from '../../src/gpu/resources.ts';
import { GpuSkin } from '../../src/gpu/skinning.ts';
import { StoredVertices } from '../../src/gpu/stored-vertices.ts';
import { open } from '../support/gltf.ts';
import { hoseGlb } from '../support/hose.ts';
import { openInThree } from './peer.ts';
import { measureEach } from './rows.ts';
import { positionsIn, race, requireSame, sized } from './timing.ts';

const SIZE = { vertices: sized(200_000), bones: 64 };
const TIME = 0.25;

/** Three states read a vertex, its slots, three planes of weights and a bind point, and write three vertices. */
const COPY = `
  @group(0) @binding(0) var<storage> source: array<vec4u>;
  @group(0) @binding(1) var<storage, read_write> copy: array<vec4u>;
  const N = ${SIZE.vertices}u;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    copy[id.x] = source[id.x] ^ source[id.x + N];
    copy[id.x + N] = source[id.x + 2 * N] ^ source[id.x + 3 * N];
    copy[id.x + 2 * N] = source[id.x + 4 * N] ^ source[id.x + 5 * N];
  }`;

function copyKernel(device) {
  const kernel = new Kernel(device, [COPY], ['read', 'write']);
  const resources = new Resources(device);
  const group = kernel.bind(
    [6, 3].map((planes) => resources.buffer('copy', GPUBufferUsage.STORAGE, 16 * planes * SIZE.vertices)),
  );
  return (pass) => {
    pass.setPipeline(kernel.pipeline());
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(SIZE.vertices / 64);
  };
}

async function threeKernel() {
  const { mesh, advance } = await openInThree(hoseGlb(SIZE).buffer);
  const { geometry } = mesh;
  geometry.setAttribute(
    'skinIndex',
    new BufferAttribute(Uint32Array.from(geometry.attributes.skinIndex.array), 4),
  );
  advance(TIME);
  const output = instancedArray(SIZE.vertices, 'vec4');
  const kernel = Fn(
    () => void output.element(instanceIndex).assign(vec4(computeSkinning(mesh), 1)),
  )().compute(SIZE.vertices);
  return { kernel, output };
}

export async function skinning(ids, device) {
  const renderer = await new WebGPURenderer({ device }).init();
  // Our weights sum to 0.9, so that the three states differ. three.js gets them normalized, which is state B.
  const doc = await open(hoseGlb({ ...SIZE, total: 0.9 }));
  // A pose that is the same as the last is not skinned again, so two take turns.
  const poses = [TIME, 2 * TIME].map((time) => poseAt(doc, { source: 0, time }));
  let turn = 0;
  const skin = new GpuSkin(new StoredVertices(device, doc.model));
  skin.sync(doc);
  const { kernel, output } = await threeKernel();

  const repeat = (once) => async (repeats) => {
    for (let i = 0; i < repeats; i++) once();
    await device.queue.onSubmittedWorkDone();
  };
  const dispatch = (encode) =>
    repeat(() => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      encode(pass);
      pass.end();
      device.queue.submit([encoder.finish()]);
    });
  const ours = (states) => dispatch((pass) => skin.skin(pass, poses[turn++ % 2], states));
  const peer = (times) => repeat(() => void renderer.compute(Array(times).fill(kernel)));

  await peer(1)(1);
  const theirs = positionsIn(await renderer.getArrayBufferAsync(output.value));
  for (const states of [0b010, 0b111]) {
    turn = 0;
    await ours(states)(1);
    requireSame('skinning', positionsIn(await readBuffer(device, skin.vertices('b'))), theirs, 1e-5);
  }

  const options = { repeats: device.adapterInfo.isFallbackAdapter ? 4 : 100 };
  return measureEach(ids, {
    'skin-one': (id) => race(id, ours(0b010), peer(1), options),
    'skin-three': (id) => race(id, ours(0b111), peer(3), options),
    'skin-floor': (id) => race(id, ours(0b111), dispatch(copyKernel(device)), options),
  });
}
