// three.js as an independent reader of our exports.
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Gives `(clip, time) => positions`: the world positions of all vertices, in the order that maps number them. */
export async function playInThree(bytes) {
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.slice().buffer, '');
  return (clip, time) => {
    const mixer = new AnimationMixer(scene);
    const action = mixer.clipAction(
      typeof clip === 'string' ? animations.find(({ name }) => name === clip) : animations[clip],
    );
    Object.assign(action.setLoop(LoopOnce).play(), { clampWhenFinished: true });
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const positions = [];
    scene.traverse((mesh) => {
      for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++) {
        positions.push(...mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld));
      }
    });
    mixer.stopAllAction();
    return positions;
  };
}
