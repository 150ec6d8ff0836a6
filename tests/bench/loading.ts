// From a file's bytes to the first frame: the page's worker and viewport, beside three.js's loader and renderer.
import { DirectionalLight, HemisphereLight, PerspectiveCamera, Vector3, WebGPURenderer } from 'three/webgpu';
import { hoseGlb } from '../support/hose.ts';
import { openInThree } from './peer.ts';
import { measureEach } from './rows.ts';
import { HEIGHT, loadBytes, Stage, WIDTH } from './stage.ts';
import { race, requireSame, rest, rowOf, sized } from './timing.ts';

const OPTIONS = { rounds: 11, warmUps: 1, before: rest };

const hoseFile = (vertices) => new Blob([hoseGlb({ vertices, bones: 64 })]);

async function threeLoader(device, { eye, orbit }) {
  const renderer = await new WebGPURenderer({ device, antialias: true }).init();
  renderer.setSize(WIDTH, HEIGHT);
  document.body.append(renderer.domElement);
  const camera = new PerspectiveCamera(28, WIDTH / HEIGHT);
  camera.position.fromArray(eye);
  camera.lookAt(...orbit.target);
  const lights = [new HemisphereLight(), new DirectionalLight()];
  let shown;
  return async (file) => {
    shown?.mesh.geometry.dispose();
    shown = await openInThree(await file.arrayBuffer());
    // Or it would skin the whole mesh on the CPU, to find its bounds.
    shown.mesh.frustumCulled = false;
    shown.mesh.boundingSphere = shown.mesh.geometry.boundingSphere;
    shown.advance(0);
    await new Promise(requestAnimationFrame);
    renderer.render(shown.scene.add(...lights), camera);
    await device.queue.onSubmittedWorkDone();
    return shown.mesh;
  };
}

export async function loading(ids, device) {
  const stage = new Stage(device, ['b']);
  const ours = (file) => async () => stage.show(await loadBytes(file));
  const file = hoseFile(sized(200_000));
  await ours(file)();
  const peer = await threeLoader(device, stage.viewport.camera);

  const mesh = await peer(file);
  const placeOf = (vertex) => mesh.getVertexPosition(vertex, new Vector3()).toArray();
  const [x, y] = stage.viewport.camera.project(placeOf(sized(100_000)));
  const { position, corners } = await stage.viewport.pick({ pane: 0, x, y });
  requireSame('load', position, placeOf(corners[0]), 0.01);

  return measureEach(ids, {
    load: (id) => race(id, ours(file), () => peer(file), OPTIONS),
    async 'load-scale'(id) {
      const sides = [1_000_000, 100_000].map((vertices) => ours(hoseFile(sized(vertices))));
      const row = await race(id, ...sides, { ...OPTIONS, rounds: 3 });
      // Both for each 100,000 vertices.
      return rowOf(id, row.ours / 10, row.peer);
    },
  });
}
