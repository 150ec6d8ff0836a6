// Runs in the browser: skins documents with the real shaders, and measures the result against the CPU twin.
import fc from 'fast-check';
import { vec3d } from 'wgpu-matrix';
import { PARITY_CASES } from '../../src/benchmark/parity-cases.ts';
import { missesOf, runPass } from '../../src/benchmark/parity.ts';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { openFile } from '../../src/formats/open.ts';
import { requestDevice } from '../../src/gpu/device.ts';
import { readBuffer } from '../../src/gpu/resources.ts';
import { GpuSkin } from '../../src/gpu/skinning.ts';
import { StoredVertices } from '../../src/gpu/stored-vertices.ts';
import { boxDiagonal } from '../../src/math/geometry.ts';
import { plainPane } from '../../src/weights/pane.ts';
import { Skinner } from '../../src/weights/skin.ts';
import { compareWeights } from '../../tests/conformance/weights.ts';
import { anyEdit } from '../../tests/support/edits.ts';
import { limbGlb } from '../../tests/support/gltf.ts';
import { hoseGlb } from '../../tests/support/hose.ts';
import { weightCaseDocument, withRig } from '../../tests/support/scenes.ts';

const opening = requestDevice();

const skinFor = async ({ model }) => new GpuSkin(new StoredVertices(await opening, model));

const run = async (encode) => runPass(await opening, encode);

const measureAll = async (docs) => missesOf(await opening, { documents: () => docs });

export const ofCase = async (name) =>
  missesOf(
    await opening,
    PARITY_CASES.find((one) => one.name === name),
  );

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
