// Runs in the browser: our skinning kernel beside three.js's computeSkinning, on one device.
import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Matrix4,
  Skeleton,
  SkinnedMesh,
  WebGPURenderer,
} from 'three/webgpu';
import { computeSkinning, Fn, instancedArray, instanceIndex, vec4 } from 'three/tsl';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { requestDevice } from '../../src/gpu/device.ts';
import { readBuffer } from '../../src/gpu/resources.ts';
import { GpuSkin } from '../../src/gpu/skinning.ts';
import { assemble } from '../../src/model/assemble.ts';
import { turnAbout } from '../support/gltf.ts';
import { sceneOf } from '../support/scenes.ts';
import { race } from './timing.ts';

const [VERTICES, BONES, AROUND] = [200_000, 64, 100];

/** A bent tube whose vertices each have the four nearest bones. `total` is what their weights sum to. */
function tubeScene(total) {
  const list = (make) =>
    Array.from({ length: VERTICES }, (_, i) =>
      make((2 * Math.PI * (i % AROUND)) / AROUND, (BONES * i) / VERTICES),
    );
  const influencesAt = (_, along) => {
    const joints = [0, 1, 2, 3].map((k) => Math.min(Math.max(Math.floor(along) - 1, 0), BONES - 4) + k);
    const pulls = joints.map((joint) => 1 / (1 + (joint - along) ** 2));
    return joints.map((joint, k) => [joint, (total * pulls[k]) / pulls.reduce((a, b) => a + b)]);
  };
  const nodes = Array.from({ length: BONES }, (_, i) => ({
    name: `bone ${i}`,
    parent: i - 1,
    translation: [0, i && 0.03, 0],
  }));
  const tracks = nodes.map((_, node) => ({
    node,
    path: 'rotation',
    interpolation: 'step',
    times: [0],
    values: turnAbout([0, 0, 1], 2),
  }));
  const positions = list((angle, along) => [0.1 * Math.sin(angle), 0.03 * along, 0.1 * Math.cos(angle)]);
  return sceneOf({
    nodes,
    skins: [{ joints: [...nodes.keys()] }],
    parts: [
      {
        positions,
        normals: list((angle) => [Math.sin(angle), 0, Math.cos(angle)]),
        influences: list(influencesAt),
      },
    ],
    clips: [{ name: 'Bend', start: 0, end: 0, tracks }],
  });
}

function threeKernel({ parts: [{ positions, influences }], skins: [skin] }, pose) {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('skinIndex', new BufferAttribute(influences.joints, 4))
    .setAttribute('skinWeight', new BufferAttribute(influences.weights, 4));
  const bones = pose.world.map((matrix) =>
    Object.assign(new Bone(), { matrixWorld: new Matrix4().fromArray(matrix) }),
  );
  const mesh = new SkinnedMesh(geometry);
  mesh.bind(
    new Skeleton(
      bones,
      skin.inverseBinds.map((matrix) => new Matrix4().fromArray(matrix)),
    ),
    new Matrix4(),
  );
  mesh.skeleton.update();
  const output = instancedArray(VERTICES, 'vec4');
  const kernel = Fn(
    () => void output.element(instanceIndex).assign(vec4(computeSkinning(mesh), 1)),
  )().compute(VERTICES);
  return { kernel, output };
}

export async function run() {
  const device = await requestDevice();
  const renderer = await new WebGPURenderer({ device }).init();
  // Our weights sum to 0.9, so that the three states differ. three.js gets them normalized, which is state B.
  const doc = assemble(tubeScene(0.9));
  const pose = poseAt(doc, { source: 0, time: 0 });
  const skin = new GpuSkin(device, doc.model);
  skin.sync(doc);
  const { kernel, output } = threeKernel(tubeScene(1), pose);

  const repeat = (once) => async (repeats) => {
    for (let i = 0; i < repeats; i++) once();
    await device.queue.onSubmittedWorkDone();
  };
  const ours = (states) =>
    repeat(() => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      skin.skin(pass, pose, states);
      pass.end();
      device.queue.submit([encoder.finish()]);
    });
  const peer = (times) => repeat(() => void renderer.compute(Array(times).fill(kernel)));

  await ours(0b111)(1);
  await peer(1)(1);
  const [mine, theirs] = [
    await readBuffer(device, skin.vertices('b')),
    await renderer.getArrayBufferAsync(output.value),
  ].map((buffer) => new Float32Array(buffer));
  if (mine.some((value, i) => i % 4 < 3 && !(Math.abs(value - theirs[i]) < 1e-5)))
    throw new Error('The two kernels disagree.');

  const { vendor, architecture, description, isFallbackAdapter } = device.adapterInfo;
  const repeats = isFallbackAdapter ? 4 : 100;
  return {
    adapter: [vendor, architecture, description].filter(Boolean).join(' '),
    rows: [
      await race('skin-one', repeats, ours(0b010), peer(1)),
      await race('skin-three', repeats, ours(0b111), peer(3)),
    ],
  };
}
