// Holds dual quaternion skinning to Blender's Preserve Volume. Blender reads the same files with its own importer.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vec3d } from 'wgpu-matrix';
import { poseAt } from '../../src/evaluate/evaluate.ts';
import { exportGlb } from '../../src/formats/export.ts';
import { boxDiagonal } from '../../src/math/geometry.ts';
import { PointTree } from '../../src/math/point-tree.ts';
import { toTriple } from '../../src/math/types.ts';
import { asImported } from '../../src/model/document.ts';
import { skinMesh } from '../../src/weights/skin.ts';
import { runBlender } from '../support/blender.ts';
import { open, turnAbout } from '../support/gltf.ts';
import { BUILT_IN_PATH, corpusPath, hasShared } from '../support/shared.ts';
import { twistedLimbGlb } from '../support/twisted-limb.ts';

/** Of the model's size. */
const TOLERANCE = 1e-4;
/** From this version on, Blender scales about each vertex and not about the bone's head, which Sinew does not follow. */
const NEW_SCALING = 4;

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const turned = (axis, degrees, more) => ({ rotation: turnAbout(axis, degrees), ...more });
const BENT = { upper: turned(X, 30), lower: turned(Z, 100), hand: turned(Y, 70) };

const UNSCALED = {
  'a bend and a twist': { pose: BENT },
  'a twist of 175°': { pose: { lower: turned(Y, 175) } },
  'a bend of 200°': { pose: { lower: turned(Z, 200) } },
  'a twist of 300°': { pose: { lower: turned(Y, 300) } },
  'two bends of 130°, 260° in all': { pose: { lower: turned(Z, 130), hand: turned(Z, 130) } },
  'a root turned 170°, and 40° more': { pose: { upper: turned(Z, 170), lower: turned(Z, 40) } },
  'a bone pulled away': { pose: { ...BENT, lower: turned(Z, 60, { translation: [0.3, 1.4, -0.2] }) } },
  'an armature at 1/100': { pose: BENT, armature: turned(X, 90, { scale: [0.01, 0.01, 0.01] }) },
  'an armature scaled unevenly and mirrored': { pose: BENT, armature: { scale: [-1, 2, 0.5] } },
  'an armature that the clip moves and scales': {
    pose: { ...BENT, armature: turned(Y, 50, { scale: [2, 1, 3], translation: [1, 2, 3] }) },
  },
};
const SCALED = {
  'a bone scaled evenly': { pose: { ...BENT, lower: turned(Z, 100, { scale: [1.6, 1.6, 1.6] }) } },
  'a root scaled evenly': { pose: { ...BENT, upper: turned(X, 30, { scale: [0.5, 0.5, 0.5] }) } },
  'a bone scaled unevenly, which shears its child': {
    pose: {
      upper: turned(X, 30),
      lower: turned(Z, 80, { scale: [0.7, 1.5, 1.2] }),
      hand: turned([0.6, 0, 0.8], 50),
    },
  },
  'a bone mirrored in X': { pose: { ...BENT, lower: turned(Z, 100, { scale: [-1, 1, 1] }) } },
  'a bone mirrored in Y': { pose: { ...BENT, hand: turned(X, 40, { scale: [1, -1.3, 1] }) } },
  'a scaled bone bent 220°': { pose: { lower: turned(Z, 220, { scale: [1.3, 0.8, 1.3] }) } },
};

const generated = (recipes, scaled) =>
  Object.entries(recipes).map(([name, recipe]) => ({ name, bytes: twistedLimbGlb(recipe), scaled }));
const CORPUS = hasShared ? ['CesiumMan.glb', 'Horse.glb', 'Mannequiny.glb'] : [];
const builtIn = await open(new Uint8Array(readFileSync(BUILT_IN_PATH)));
const cases = [
  ...generated(UNSCALED, false),
  ...generated(SCALED, true),
  // A project's maps are not the weights that Blender reads from it.
  { name: 'the built-in character', bytes: exportGlb(builtIn, { state: 'b', raw: false }).bytes },
  ...CORPUS.map((name) => ({ name, bytes: readFileSync(corpusPath(name)) })),
];
for (const one of cases) {
  one.doc = asImported(await open(new Uint8Array(one.bytes)));
  // On a key, since Blender turns between keys in its own way.
  const { times } = one.doc.clips[0].tracks.reduce((a, b) => (b.times.length > a.times.length ? b : a));
  one.time = times[times.length >> 1];
}

function askBlender() {
  const folder = mkdtempSync(join(tmpdir(), 'sinew-blender-'));
  try {
    const listed = cases.map(({ bytes, doc, time }, i) => {
      const path = join(folder, `${i}.glb`);
      writeFileSync(path, bytes);
      return { path, clip: doc.clips[0].name, time };
    });
    const [input, output] = [join(folder, 'cases.json'), join(folder, 'results.json')];
    writeFileSync(input, JSON.stringify(listed));
    runBlender(fileURLToPath(new URL('preserve_volume.py', import.meta.url)), [input, output]);
    return JSON.parse(readFileSync(output, 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * As shares of the model's size: the furthest that Sinew is from Blender, and that Blender's two methods are from each
 * other. Blender numbers vertices in its own way, so each is matched to one of Sinew's that is near under both methods.
 */
function compare({ doc, time }, theirs) {
  const pose = poseAt(doc, { source: 0, time });
  const [linear, dq] = ['linear', 'dq'].map((blending) => skinMesh(doc, pose, 'b', blending).positions);
  const tree = new PointTree(Float32Array.from(dq), [...Array(doc.model.vertexCount).keys()]);
  const size = boxDiagonal(doc.model.bounds);
  let [miss, effect] = [0, 0];
  theirs.dq.forEach((point, i) => {
    const linearMiss = (vertex) => vec3d.distance(toTriple(linear, 3 * vertex), theirs.linear[i]);
    const vertex = tree.nearest(point, Infinity, (member) => linearMiss(member) ** 2);
    miss = Math.max(miss, vec3d.distance(toTriple(dq, 3 * vertex), point), linearMiss(vertex));
    effect = Math.max(effect, vec3d.distance(point, theirs.linear[i]));
  });
  return { miss: miss / size, effect: effect / size };
}

const { version, results } = askBlender();
console.log(`Blender ${version.join('.')}. Distances are shares of the model's size.`);
cases.forEach((one, i) => {
  if (one.scaled && version[0] >= NEW_SCALING)
    return console.log(`skipped  ${one.name}: this Blender scales in another way`);
  const { miss, effect } = compare(one, results[i]);
  // A case in which the two methods agree would prove nothing.
  const passes = miss <= TOLERANCE && effect > 10 * TOLERANCE;
  if (!passes) process.exitCode = 1;
  const figures = `${miss.toExponential(1)} from Blender, ${effect.toExponential(1)} from linear`;
  console.log(`${passes ? 'passed' : 'FAILED'}   ${one.name}: ${figures}`);
});
