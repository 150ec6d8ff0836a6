// The three.js side of the benchmarks.
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { AnimationMixer } from 'three/webgpu';

/** `advance` poses it, as a frame of three.js would. */
export async function openInThree(buffer) {
  const { scene, animations } = await new GLTFLoader().parseAsync(buffer, '');
  const mesh = scene.getObjectByName('hose');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const advance = (seconds) => {
    mixer.update(seconds);
    scene.updateMatrixWorld();
    mesh.skeleton.update();
  };
  return { scene, mesh, advance };
}
