// three.js as an independent reader of our exports.
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { AnimationMixer, LoopOnce, MeshBasicMaterial, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { dracoLoader } from './draco.ts';

/** Node cannot decode textures. */
const withoutMaterials = () => ({ name: 'plain', loadMaterial: async () => new MeshBasicMaterial() });

const load = (bytes) =>
  new GLTFLoader()
    .setDRACOLoader(dracoLoader)
    .setMeshoptDecoder(MeshoptDecoder)
    .register(withoutMaterials)
    .parseAsync(new Uint8Array(bytes).buffer, '');

/** Without a clip, the default pose. Returns the mixer. */
function seek(scene, clip, time) {
  const mixer = new AnimationMixer(scene);
  if (clip) Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
  return mixer;
}

const worldPositions = (mesh) =>
  Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
  ).flat();

/** Gives `(clip, time) => positions`: the world positions of all vertices, in the order that maps number them. */
export async function playInThree(bytes) {
  const { scene, animations } = await load(bytes);
  return (clip, time) => {
    const chosen = typeof clip === 'string' ? animations.find(({ name }) => name === clip) : animations[clip];
    if (!chosen) throw new Error(`The file has no clip ${clip}.`);
    const mixer = seek(scene, chosen, time);
    const positions = scene.getObjectsByProperty('isMesh', true).flatMap(worldPositions);
    mixer.stopAllAction();
    return positions;
  };
}

/** The world positions of each of `primitives`, which are `[node, primitive]` by the file's indices. */
export async function poseInThree(bytes, { source, time }, primitives) {
  const { scene, animations, parser } = await load(bytes);
  seek(scene, animations[source], time);
  const nodes = await parser.getDependencies('node');
  return primitives.map(([node, primitive]) => {
    // A node's own meshes come before those of its children.
    const drawn = [];
    nodes[node].traverse((object) => object.geometry && drawn.push(object));
    return worldPositions(drawn[primitive]);
  });
}
