// The three.js side of the benchmarks.
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { AnimationMixer } from 'three/webgpu';
import { open } from '../support/gltf.ts';
import { AROUND, hoseGlb } from '../support/hose.ts';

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
  return { scene, mesh, mixer, advance };
}

/** A hose with few vertices, in Sinew and in three.js. */
export async function openBoth(bones) {
  const bytes = hoseGlb({ vertices: 8 * AROUND, bones });
  return [await open(bytes), await openInThree(bytes.slice().buffer)];
}
