// Runs in the browser: skins documents with the real shaders, and measures the result against the CPU twin.
import fc from 'fast-check';
import { vec3d } from 'wgpu-matrix';
import { BRUSHES } from '../../src/brushes/brushes.ts';
import { paint } from '../../src/edits/paint.ts';
import { setBone } from '../../src/edits/settings.ts';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { openFile } from '../../src/formats/open.ts';
import { requestDevice } from '../../src/gpu/device.ts';
import { readBuffer } from '../../src/gpu/resources.ts';
import { GpuSkin } from '../../src/gpu/skinning.ts';
import { StoredVertices } from '../../src/gpu/stored-vertices.ts';
import { boxDiagonal } from '../../src/math/geometry.ts';
import { STATES } from '../../src/model/rig.ts';
import { plainPane } from '../../src/weights/pane.ts';
import { skinMesh, Skinner } from '../../src/weights/skin.ts';
import { compareWeights } from '../../tests/conformance/weights.ts';
import { anyEdit } from '../../tests/support/edits.ts';
import { limbGlb } from '../../tests/support/gltf.ts';
import { hoseGlb } from '../../tests/support/hose.ts';
import { randomRig } from '../../tests/support/rigs.ts';
import { weightCaseDocument, withRig } from '../../tests/support/scenes.ts';

const opening = requestDevice();

const skinFor = async ({ model }, options) => new GpuSkin(new StoredVertices(await opening, model), options);

async function run(encode) {
  const device = await opening;
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  encode(pass);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/** The worst position error as a fraction of the model's size, and the worst error in a normal's component. */
async function measure(skin, doc, states = 0b111) {
  const pose = poseAt(doc, { source: 0, time: 0.4 });
  skin.sync(doc);
  await run((pass) => skin.skin(pass, pose, states));
  const worst = { position: 0, normal: 0 };
  for (const [pane, state] of STATES.entries()) {
    if (!(states & (1 << pane))) continue;
    const buffer = await readBuffer(await opening, skin.vertices(STATES[pane]));
    const [floats, words] = [new Float32Array(buffer), new Uint32Array(buffer)];
    const { positions, normals } = skinMesh(doc, pose, state);
    positions.forEach((expected, i) => {
      const [at, k] = [4 * Math.floor(i / 3), i % 3];
      worst.position = Math.max(
        worst.position,
        Math.abs(floats[at + k] - expected) / boxDiagonal(doc.model.bounds),
      );
      worst.normal = Math.max(
        worst.normal,
        Math.abs(((words[at + 3] >> (10 * k)) & 1023) / 511 - 1 - normals[i]),
      );
    });
  }
  return worst;
}

async function measureAll(docs, { maxBytes, states } = {}) {
  const skin = await skinFor(docs[0], { maxBytes });
  const results = [];
  for (const doc of docs) results.push(await measure(skin, doc, states));
  skin.destroy();
  return {
    position: Math.max(...results.map(({ position }) => position)),
    normal: Math.max(...results.map(({ normal }) => normal)),
  };
}

export const ofRig = ({ maxBytes, states, ...recipe }) =>
  measureAll([randomRig(recipe)], { maxBytes, states });

export const ofFile = async (base64) =>
  measureAll([
    await openFile(
      'model.glb',
      Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
    ),
  ]);

/** One `GpuSkin` follows random edits, and then their undos. */
export async function ofEdits(count) {
  const docs = [await openFile('limb.glb', limbGlb({ sides: 100 }))];
  for (const edit of fc.sample(anyEdit, { seed: 5, numRuns: count, unbiased: true }))
    docs.push(edit(docs.at(-1)));
  return measureAll([...docs, ...docs.toReversed()]);
}

/** One vertex gains ever more influences, so its page outgrows its layers and then all spare room. */
export function ofGrowth() {
  const docs = [randomRig({ bones: 40, influences: 1 })];
  for (let bone = 0; bone < 40; bone++)
    docs.push(paint(`bone ${bone}`, BRUSHES.add, new Map([[1500, 0.02]]))(docs.at(-1)));
  return measureAll(docs);
}

/** One `GpuSkin` follows a bone without a map into a blended range and out again. */
export function ofBlending() {
  const ranged = randomRig({ rig: { bones: { 'bone 1': { map: null, state: 'a', range: [0.2, 0.9] } } } });
  const blended = setBone('bone 1', { blended: true })(ranged);
  return measureAll([ranged, blended, setBone('bone 1', { strength: 0.3 })(blended), ranged]);
}

/** Every bone reaches every vertex. The twin checks one vertex in 97. */
export async function ofDistanceAlone(size) {
  const imported = await openFile('hose.glb', hoseGlb(size));
  const doc = withRig(imported, {
    bones: Object.fromEntries([...imported.maps.keys()].map((name) => [name, { map: null, state: 'a' }])),
  });
  const [pose, skin] = [poseAt(doc, { source: 0, time: 0.4 }), await skinFor(doc)];
  skin.sync(doc);
  await run((pass) => skin.skin(pass, pose, 0b001));
  const floats = new Float32Array(await readBuffer(await opening, skin.vertices('a')));
  const twin = new Skinner(plainPane(doc, 'a'));
  twin.setPose(pose);
  let worst = 0;
  for (let vertex = 0; vertex < size.vertices; vertex += 97)
    worst = Math.max(worst, vec3d.distance(twin.skin(vertex), floats.subarray(4 * vertex)));
  return worst / boxDiagonal(doc.model.bounds);
}

/** The failures, as sentences. */
export async function ofWeightCases(cases) {
  const failures = [];
  for (const weightCase of cases) {
    const doc = weightCaseDocument(weightCase);
    const skin = await skinFor(doc);
    skin.sync(doc);
    const readings = [];
    for (const bone of weightCase.bones.keys()) {
      await run((pass) => {
        skin.skin(pass, poseAt(doc, { source: 'bind', time: 0 }), 0b111, bone);
      });
      readings.push(new Float32Array(await readBuffer(await opening, skin.readings)));
    }
    skin.destroy();
    const fault = compareWeights(weightCase, (point, bone) => readings[bone][4 * point + 1], 1e-3);
    if (fault) failures.push(`${weightCase.name}: ${fault}`);
  }
  return failures;
}
