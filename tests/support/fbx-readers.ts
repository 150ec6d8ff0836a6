// Other programs' readings of the FBX files that we write: Babylon's of their records, and three.js's of their skins.
import { parseAsciiFBX } from '@babylonjs/loaders/FBX/parsers/fbxAsciiParser.js';
import { parseBinaryFBX } from '@babylonjs/loaders/FBX/parsers/fbxBinaryParser.js';
import { AnimationMixer, LoadingManager, LoopOnce, Texture, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';

export const isBinaryFbx = (bytes) => bytes[0] === 'K'.charCodeAt(0);

export const recordsOf = (bytes) =>
  isBinaryFbx(bytes)
    ? parseBinaryFBX(new Uint8Array(bytes).buffer)
    : parseAsciiFBX(new TextDecoder().decode(bytes));

export const childOf = ({ children, nodes }, name) => (children ?? nodes).find((one) => one.name === name);

const textOf = ({ raw, value }) =>
  raw ?? (ArrayBuffer.isView(value) ? Buffer.from(value.slice().buffer).toString('latin1') : value);

/** A line for each record, in order, but for a cluster's weights and the counts of objects. */
function linesOf(records, path = '') {
  return records.flatMap(({ name, properties, children }) => {
    if (path.endsWith('Cluster') && ['Indexes', 'Weights'].includes(name)) return [];
    if (path.startsWith('/Definitions') && name === 'Count') return [];
    const line = `${path}/${name}${properties.map((property) => ` ${textOf(property)}`).join('')}`;
    return [line, ...linesOf(children, line)];
  });
}

/** The records of `before` that `after` lacks, or has changed or out of order. */
export function lostRecords(before, after) {
  const lines = linesOf(recordsOf(after).nodes);
  let next = 0;
  return linesOf(recordsOf(before).nodes).filter((line) => {
    const found = lines.indexOf(line, next);
    if (found >= 0) next = found + 1;
    return found < 0;
  });
}

/** Node cannot decode textures. */
const NO_TEXTURES = { path: '', setPath: () => undefined, load: () => new Texture() };

export function loadInThree(bytes) {
  const { warn } = console;
  console.warn = () => undefined;
  globalThis.window = { URL: { createObjectURL: () => '' } };
  try {
    const manager = new LoadingManager().addHandler(/^/, NO_TEXTURES);
    return new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, '');
  } finally {
    console.warn = warn;
    delete globalThis.window;
  }
}

/** For each corner of a skinned mesh, `[bone name, weight]` for each of its influences. */
export function weightsInThree({ geometry, skeleton }) {
  const { skinIndex, skinWeight } = geometry.attributes;
  return Array.from({ length: skinIndex.count }, (_, corner) =>
    [0, 1, 2, 3]
      .map((k) => [skeleton.bones[skinIndex.getComponent(corner, k)], skinWeight.getComponent(corner, k)])
      .filter(([, weight]) => weight > 0)
      .map(([bone, weight]) => [bone.userData.originalName, weight]),
  );
}

/** The world positions of all corners, in the file's own units. */
export function poseInThreeFbx(scene, clip, time) {
  const mixer = new AnimationMixer(scene);
  Object.assign(mixer.clipAction(scene.animations[clip]).setLoop(LoopOnce).play(), {
    clampWhenFinished: true,
  });
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
  return scene
    .getObjectsByProperty('isMesh', true)
    .flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
      ).flat(),
    );
}
