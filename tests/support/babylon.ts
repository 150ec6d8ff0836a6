// Babylon.js as an independent reader of our exports. Its decoders come from local packages, in place of its CDN.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { AppendSceneAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { DracoDecoder } from '@babylonjs/core/Meshes/Compression/dracoDecoder.js';
import { MeshoptCompression } from '@babylonjs/core/Meshes/Compression/meshoptCompression.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { GLTFLoaderAnimationStartMode } from '@babylonjs/loaders/glTF/glTFFileLoader.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import createDecoder from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

/** The loader turns seconds into frames at this rate. */
const FRAMES_PER_SECOND = 60;

const wasmPath = createRequire(import.meta.url).resolve('draco3dgltf/draco_decoder_gltf.wasm');
Logger.LogLevels = Logger.ErrorLogLevel;
// The addresses must be set, but with a module and a binary at hand they are never used.
DracoDecoder.DefaultConfiguration = {
  wasmUrl: wasmPath,
  wasmBinaryUrl: wasmPath,
  wasmBinary: readFileSync(wasmPath),
  jsModule: createDecoder,
  numWorkers: 0,
};
MeshoptCompression._Default = {
  decodeGltfBufferAsync: (source, count, stride, mode, filter) =>
    MeshoptDecoder.decodeGltfBufferAsync(count, stride, source, mode, filter),
};

/** The world positions of each of `primitives`, which are `[node, primitive]` by the file's indices. */
export async function poseInBabylon(bytes, { source, time }, primitives) {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  let nodes;
  const gltf = {
    animationStartMode: GLTFLoaderAnimationStartMode.NONE,
    createInstances: false,
    skipMaterials: true,
    onParsed: ({ json }) => (nodes = json.nodes),
  };
  try {
    await AppendSceneAsync(bytes, scene, { pluginExtension: '.glb', pluginOptions: { gltf } });
    if (source !== 'default') scene.animationGroups[source].start().goToFrame(time * FRAMES_PER_SECOND);
    for (const node of scene.getNodes()) node.computeWorldMatrix(true);
    for (const skeleton of scene.skeletons) skeleton.prepare(true);
    return primitives.map(([node, primitive]) =>
      worldPositions(nodes[node]._primitiveBabylonMeshes[primitive]),
    );
  } finally {
    engine.dispose();
  }
}

function worldPositions(mesh) {
  const local = mesh.getPositionData(true, true);
  const world = mesh.computeWorldMatrix(true);
  return Array.from({ length: local.length / 3 }, (_, i) =>
    Vector3.TransformCoordinates(Vector3.FromArray(local, 3 * i), world).asArray(),
  ).flat();
}
