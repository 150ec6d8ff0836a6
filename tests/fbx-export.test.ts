import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { hidePiece, lockPiece } from '../src/edits/meshes.ts';
import { addHelper } from '../src/edits/nodes.ts';
import { flood, normalize, smooth } from '../src/edits/operations.ts';
import { setBone } from '../src/edits/settings.ts';
import { takeSnapshot } from '../src/edits/snapshots.ts';
import { exportGlb } from '../src/formats/export.ts';
import { fbxOf, withFbx } from '../src/formats/fbx/attachment.ts';
import { leftOutOfFbx } from '../src/formats/fbx/left-out.ts';
import { exportFbx } from '../src/formats/fbx/out/export.ts';
import { readSourceFbx } from '../src/formats/fbx/source.ts';
import { openFile } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { runJob } from '../src/jobs/jobs.ts';
import { boxDiagonal } from '../src/math/geometry.ts';
import { toTriple } from '../src/math/types.ts';
import { borrowClips } from '../src/merge/borrow-clips.ts';
import { planReload, reload } from '../src/merge/reload.ts';
import { EMPTY_MAP, withValues } from '../src/model/weight-map.ts';
import { anyEdit } from './support/edits.ts';
import {
  childOf,
  isBinaryFbx,
  loadInThree,
  lostRecords,
  poseInThreeFbx,
  recordsOf,
  weightsInThree,
} from './support/fbx-readers.ts';
import { armRecords, asciiFbx, binaryFbx, doubles, properties, wholes } from './support/fbx.ts';
import { limbGlb, open } from './support/gltf.ts';
import { furthest, posed, where } from './support/measure.ts';
import { values } from './support/scenes.ts';
import { corpusPath, FBX_CORPUS, hasShared } from './support/shared.ts';

const B = { state: 'b' };
const reopen = (bytes) => openFile('again.fbx', bytes);
const areEqual = (a, b) => Buffer.compare(a, b) === 0;
const objectsOf = (bytes, kind, type) =>
  childOf(recordsOf(bytes), 'Objects').children.filter(
    ({ name, properties: own }) => name === kind && (!type || own[2].value === type),
  );
const select = (vertices) =>
  withValues(
    EMPTY_MAP,
    vertices.map((vertex) => [vertex, 1]),
  );
const top = (doc) => select(where(doc, ([, y]) => y > 1.5));

/** How far a point of `some` can be from the nearest of `others`, whatever their order. */
function furthestFromAny(some, others) {
  const pointsOf = (numbers) =>
    Array.from({ length: numbers.length / 3 }, (_, i) => toTriple(numbers, 3 * i));
  const targets = pointsOf(others);
  return Math.max(
    ...pointsOf(some).map((point) => Math.min(...targets.map((target) => vec3d.distance(point, target)))),
  );
}

/** The FBX and the GLB of one document must move alike, and the FBX must keep all its other records. */
async function expectFaithful(doc, settings = { state: doc.rig.state }, tolerance = 1e-5) {
  const { bytes } = exportFbx(doc, settings);
  const [fbx, glb] = [await reopen(bytes), await open(exportGlb(doc, settings).bytes)];
  const last = doc.clips.length - 1;
  const moments = last < 0 ? [] : [0, last].map((clip) => [clip, 0.63 * doc.clips[clip].end]);
  for (const moment of [['default', 0], ...moments])
    expect(furthest(posed(fbx, 'b', ...moment), posed(glb, 'b', ...moment))).toBeLessThan(
      tolerance * boxDiagonal(doc.model.bounds),
    );
  expect([isBinaryFbx(bytes), recordsOf(bytes).version]).toEqual([
    isBinaryFbx(fbxOf(doc)),
    recordsOf(fbxOf(doc)).version,
  ]);
  return { bytes, fbx, lost: lostRecords(fbxOf(doc), bytes) };
}

/** A rigid triangle that hangs from `parent`. Returns the id of its geometry. */
function addBadge({ add, link }, name, parent, geometry) {
  const model = add('Model', name, 'Mesh', [properties({ 'Lcl Translation': [name.length, 20, 5] })], parent);
  if (geometry) return link(geometry, model);
  const shape = [doubles('Vertices', [0, 0, 0, 9, 0, 0, 0, 70, 0]), wholes('PolygonVertexIndex', [0, 1, ~2])];
  return add('Geometry', name, 'Mesh', shape, model);
}
const verticesOf = ({ model }, name) => {
  const [part] = model.meshes.find(({ node }) => model.skeleton.names[node] === name).parts;
  return select(Array.from({ length: part.vertexCount }, (_, i) => part.firstVertex + i));
};

describe.each([
  ['binary', binaryFbx],
  ['ASCII', asciiFbx],
])('%s', (_, write) => {
  const arm = (options) => openFile('arm.fbx', write(armRecords(options)));

  test('untouched, it comes back byte for byte, with its raw and its missing weights', async () => {
    const doc = await arm();
    const exported = exportFbx(await open(saveProject(doc)), B);
    expect(areEqual(exported.bytes, fbxOf(doc))).toBe(true);
    expect(exported).toMatchObject({
      losses: [],
      warnings: [expect.stringMatching(/^1 control point has no weight/)],
    });
  });

  test('only the painted points get new weights, and a bone that gains weight gets a cluster', async () => {
    const doc = await arm();
    const { bytes, fbx, lost } = await expectFaithful(flood('tip', 0.75, { selection: top(doc) })(doc));
    expect(lost).toEqual([]);
    expect(objectsOf(bytes, 'Deformer', 'Cluster')).toHaveLength(3);
    expect(['upper', 'tip'].map((name) => values(fbx, name).toSorted((a, b) => a - b))).toEqual([
      [0, 0, 0, 1.5],
      [0, 0, 0.75, 0.75],
    ]);
  });

  test('Normalize is written, though it moves nothing', async () => {
    const { fbx } = await expectFaithful(normalize()(await arm()));
    expect(Math.max(...values(fbx, 'upper'))).toBe(1);
  });

  test('weight left at rest goes to a new bone, once', async () => {
    const first = await expectFaithful(await arm(), { state: 'c' });
    expect(first.fbx.model.skeleton.names).toContain('rest');
    const again = await expectFaithful(flood('lower', 0.1, { selection: top(first.fbx) })(first.fbx), {
      state: 'c',
    });
    expect(objectsOf(again.bytes, 'Model')).toHaveLength(objectsOf(first.bytes, 'Model').length);
  });

  test.each([['lower'], ['RootNode'], [null]])(
    'a helper under %s is a bone, in any axes and units',
    async (parent) => {
      const settings = { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, UnitScaleFactor: 2.54 };
      const name = 'say "é"';
      let doc = addHelper({ name, parent, head: [0.1, 0.2, 0.3] })(await arm({ settings }));
      doc = addHelper({ name: 'under', parent: name, head: [0.5, 0.1, 0] })(doc);
      const { fbx, lost } = await expectFaithful(flood('under', 0.5)(doc));
      const { names, bindWorld } = fbx.model.skeleton;
      expect(furthest(bindWorld[names.indexOf(name)].slice(12, 15), [0.1, 0.2, 0.3])).toBeLessThan(1e-6);
      expect(lost).toEqual([]);
    },
  );

  test('a rigid mesh that is painted gains a skin, and a bind pose that names all it needs', async () => {
    const doc = await arm({ change: (file) => addBadge(file, 'badge', file.ids.lower) });
    const { bytes, lost } = await expectFaithful(
      flood('upper', 1, { selection: verticesOf(doc, 'badge') })(doc),
    );
    expect([lost, objectsOf(bytes, 'Deformer', 'Skin').length]).toEqual([[], 2]);
    expect(childOf(objectsOf(bytes, 'Pose')[0], 'NbPoseNodes').properties[0].value).toBe(3);
  });

  test('a mesh is never made a bone', async () => {
    const doc = await arm({ change: (file) => addBadge(file, 'badge', 0n) });
    const painted = flood('badge', 0.5, { selection: top(doc) })(doc);
    const { bytes } = await expectFaithful(
      flood('lower', 0.3, { selection: verticesOf(doc, 'badge') })(painted),
    );
    const meshes = objectsOf(bytes, 'Model', 'Mesh').map(({ properties: own }) => own[0].value);
    const clusters = objectsOf(bytes, 'Deformer', 'Cluster').map(({ properties: own }) => own[0].value);
    const linked = childOf(recordsOf(bytes), 'Connections').children.filter(
      ({ properties: [, child, parent] }) => meshes.includes(child.value) && clusters.includes(parent.value),
    );
    expect(linked).toEqual([]);
  });

  test('one of two meshes that share a geometry can be painted alone', async () => {
    const change = (file) =>
      addBadge(file, 'other badge', file.ids.upper, addBadge(file, 'badge', file.ids.lower));
    const doc = await arm({ change });
    const painted = flood('tip', 1, { selection: verticesOf(doc, 'badge') })(doc);
    expect(objectsOf((await expectFaithful(painted)).bytes, 'Geometry')).toHaveLength(3);
    expect(exportFbx(painted, B).warnings.join()).toMatch(/"badge" was shared/);
    await expectFaithful(flood('tip', 1)(doc));
  });

  test('skinned meshes that share a geometry, and stand apart, can both gain a bone', async () => {
    const place = properties({ 'Lcl Translation': [50, 0, 0] });
    const doc = await arm({
      change: ({ add, link, ids }) => link(ids.geometry, add('Model', 'twin', 'Mesh', [place], 0n)),
    });
    await expectFaithful(flood('tip', 0.3)(doc));
    await expectFaithful(doc, { state: 'c' });
    expect(objectsOf((await expectFaithful(flood('lower', 0.3)(doc))).bytes, 'Geometry')).toHaveLength(1);
  });

  test('a mesh that the file uses as a bone keeps its cluster', async () => {
    const change = ({ objects, ids }) => (objects.find(([, [id]]) => id === ids.lower)[1][2] = 'Mesh');
    const { bytes, fbx } = await expectFaithful(flood('lower', 0.5)(await arm({ change })));
    expect(objectsOf(bytes, 'Model')).toHaveLength(4);
    expect(Math.min(...values(fbx, 'lower'))).toBeGreaterThan(0);
  });

  const corrected = async () =>
    (await runJob('joints', flood('upper', 0.5)(flood('lower', 0.5)(await arm())), { halfAngle: ['lower'] }))
      .doc;

  test('a moving joint that only an exported GLB has is refused, and not taken for its neighbour', async () => {
    const doc = await corrected();
    const glb = withFbx(await open(exportGlb(doc, B).bytes), fbxOf(doc));
    expect(() => exportFbx(glb, B)).toThrow(/"lower half", which has no place in the FBX/);
  });

  test('an export that is written over the watched file does not correct its joints twice', async () => {
    const doc = await corrected();
    const { carried, stakes } = planReload(doc, await reopen(exportFbx(doc, B).bytes));
    expect(stakes).toMatchObject({ dropped: [], adopted: ['lower half'] });
    expect(furthest(posed(carried), posed(doc))).toBeLessThan(1e-5);
    expect(leftOutOfFbx(carried, true)).toEqual([]);
  });

  test('a removed bone loses its cluster', async () => {
    const doc = setBone('upper', { active: false })(flood('upper', 0)(await arm()));
    expect(objectsOf((await expectFaithful(doc)).bytes, 'Deformer', 'Cluster')).toHaveLength(1);
  });

  test('after any edits it moves as the GLB does', async () => {
    const start = await arm({ shape: true, change: (file) => addBadge(file, 'badge', file.ids.lower) });
    const rules = fc.constantFrom({}, { maxInfluences: 1 }, { weightBits: 8 });
    const holds = fc.asyncProperty(fc.array(anyEdit, { maxLength: 8 }), rules, async (edits, rule) => {
      const doc = edits.reduce((edited, edit) => edit(edited), start);
      await expectFaithful(doc, { state: doc.rig.state, ...rule });
    });
    await fc.assert(holds, { seed: 19, numRuns: 60 });
  });
});

test('ASCII keeps its line ends, its comments and bytes that are not UTF-8', async () => {
  const text = new TextDecoder()
    .decode(asciiFbx(armRecords()))
    .replace('Objects:', '; caf\xe9 \xff\nObjects:');
  const bytes = Buffer.from(`${text}; \xe9nd\n`.replaceAll('\n', '\r\n'), 'latin1');
  const doc = await openFile('arm.fbx', bytes);
  const written = Buffer.from((await expectFaithful(flood('tip', 1)(doc))).bytes).toString('latin1');
  expect(written).toMatch(/; caf\xe9 \xff\r\nObjects:.*; \xe9nd\r\n$/s);
  expect(written).not.toMatch(/[^\r]\n/);
});

test("the footer keeps its id, and is padded as Autodesk's is, at every length", async () => {
  const id = Buffer.alloc(16, 0xfa);
  const ending = Buffer.concat([
    Buffer.from(Uint32Array.of(7400).buffer),
    Buffer.alloc(120),
    Buffer.alloc(16, 0xf8),
  ]);
  const paddings = new Set();
  for (let length = 1; length <= 16; length++) {
    const records = [['Creator', ['x'.repeat(length)]], ...armRecords()];
    const doc = await openFile('arm.fbx', Buffer.concat([binaryFbx(records), id, Buffer.alloc(9), ending]));
    const bytes = Buffer.from(exportFbx(flood('tip', 1)(doc), B).bytes);
    expect([bytes.length % 16, bytes.subarray(-140).equals(ending)]).toEqual([0, true]);
    paddings.add(bytes.length - 144 - (bytes.lastIndexOf(id) + 16));
  }
  expect([paddings.size, Math.min(...paddings), Math.max(...paddings)]).toEqual([16, 1, 16]);
});

test('work without its FBX needs that file, and no other', async () => {
  const doc = await openFile('arm.fbx', binaryFbx(armRecords()));
  const bare = { ...doc, attachments: new Map() };
  const moved = armRecords({ change: ({ find }) => (find('quad', 'Vertices')[0][3] = 11) });
  expect(() => exportFbx(bare, B)).toThrow(/does not hold the FBX/);
  expect(() => exportFbx(withFbx(bare, binaryFbx(moved)), B)).toThrow(/its mesh "skin" is not the same/);
  expect(() => exportFbx(withFbx(bare, binaryFbx(armRecords({ name: 'arm' }))), B)).toThrow(
    /starting with "arm"/,
  );
  await expect(async () => exportFbx(await open(limbGlb()), B)).rejects.toThrow(/did not come from an FBX/);
});

test('a reload never keeps the FBX of an older version', async () => {
  const doc = await openFile('arm.fbx', binaryFbx(armRecords()));
  const newer = await openFile('arm.fbx', asciiFbx(armRecords()));
  expect(fbxOf(reload(doc, newer).doc)).toBe(fbxOf(newer));
  expect(fbxOf(reload(doc, await open(exportGlb(doc, B).bytes)).doc)).toBeUndefined();
});

test('hiding, locking and a snapshot change nothing in the FBX, also through a project', async () => {
  const doc = flood('tip', 0.5)(await openFile('arm.fbx', binaryFbx(armRecords())));
  const piece = { mesh: 'skin' };
  const snapshots = takeSnapshot({ id: 'one', name: 'Before', time: 0 })(doc);
  const held = hidePiece(piece, true)(lockPiece(piece, true)({ ...doc, snapshots }));
  const reopened = await open(saveProject(held));
  expect([reopened.rig.hiddenMeshes, reopened.snapshots.length]).toEqual([[piece], 1]);
  expect(areEqual(exportFbx(reopened, B).bytes, exportFbx(doc, B).bytes)).toBe(true);
});

test('added clips are listed as left out', async () => {
  const doc = await openFile('arm.fbx', binaryFbx(armRecords()));
  const other = { ...doc, clips: [{ ...doc.clips[0], name: 'Wave', tracks: doc.clips[0].tracks.slice() }] };
  const { doc: borrowed } = borrowClips({ ...doc, clips: [] }, other);
  expect([leftOutOfFbx(doc, true), leftOutOfFbx(borrowed, true)]).toEqual([[], ['the added clip "Wave"']]);
});

describe.runIf(hasShared)('the corpus', () => {
  const openCorpus = (path) => openFile(basename(path), readFileSync(path));

  test.each(FBX_CORPUS.map((path) => [basename(path), path]))('%s', { timeout: 60_000 }, async (_, path) => {
    const start = await openCorpus(path);
    expect(areEqual(exportFbx(start, B).bytes, readFileSync(path))).toBe(true);

    const bone = start.model.skeleton.names[start.model.skeleton.bones.at(-1)];
    const edits = [smooth(), flood(bone, 0.2), ...fc.sample(anyEdit, { seed: path.length, numRuns: 10 })];
    const doc = edits.reduce((edited, edit) => edit(edited), start);
    const { bytes, fbx, lost } = await expectFaithful(doc, { state: doc.rig.state, maxInfluences: 4 });
    expect(lost.filter((line) => !/Cluster|^\/Connections/.test(line))).toEqual([]);

    // three.js has a corner for each vertex of each triangle, so the two are compared as sets of weights.
    const rounded = (pairs) =>
      pairs
        .map(([name, weight]) => `${name} ${Math.fround(weight).toFixed(3)}`)
        .toSorted()
        .join();
    const { meshes, models } = readSourceFbx(fbx, bytes);
    const ours = meshes.flatMap(({ fbx: { skin }, pointOf }) => {
      const names = [...(skin?.inverseBinds.keys() ?? [])].map((model) => models[model].name);
      return skin
        ? Array.from(pointOf, (point) => skin.influences[point].map(([at, weight]) => [names[at], weight]))
        : [];
    });
    const theirs = new Set(
      loadInThree(bytes).getObjectsByProperty('isSkinnedMesh', true).flatMap(weightsInThree).map(rounded),
    );
    expect(ours.filter((pairs) => pairs.length > 0 && !theirs.has(rounded(pairs)))).toEqual([]);
  });

  test.each([
    ['blender_279_sausage_7400_binary.fbx', 'Middle'],
    ['synthetic_sausage_wiggle_no_bind_7500_ascii.fbx', 'joint2'],
  ])('three.js plays a corrective joint in %s', { timeout: 60_000 }, async (name, bone) => {
    const start = smooth()(await openCorpus(corpusPath(name)));
    const { doc } = await runJob('joints', start, { halfAngle: [bone], maxInfluences: 4 });
    const scene = loadInThree(exportFbx(doc, { ...B, maxInfluences: 4 }).bytes);
    const clip = doc.clips.length - 1;
    const { tracks } = scene.animations[clip];
    const takeStart = Math.min(...tracks.map(({ times }) => times[0]));
    const metres = scene.userData.unitScaleFactor / 100;
    const theirs = poseInThreeFbx(scene, clip, takeStart + 0.5).map((value) => value * metres);
    const [corrected, plain] = [doc, start].map(
      (one) => furthestFromAny(theirs, posed(one, 'b', clip, 0.5)) / boxDiagonal(doc.model.bounds),
    );
    expect(corrected).toBeLessThan(1e-4);
    expect(plain).toBeGreaterThan(1e-3);
  });

  test('an export that is written over the watched file holds the paint, so nothing is asked', async () => {
    const doc = normalize()(await openCorpus(corpusPath('Mage.fbx')));
    expect(planReload(doc, await reopen(exportFbx(doc, B).bytes)).stakes).toBeUndefined();
  }, 60_000);

  test('corrective joints move in the takes as they do in the GLB', { timeout: 60_000 }, async () => {
    const start = await openCorpus(corpusPath('maya_kenney_character_7700_binary.fbx'));
    const { doc } = await runJob('joints', start, {});
    expect(doc.rig.helpers.length).toBeGreaterThan(4);
    expect((await expectFaithful(doc, B, 1e-4)).lost).toEqual([]);
  });
});
