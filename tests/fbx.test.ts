import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { borrowClips, isClipLibrary } from '../src/merge/borrow-clips.ts';
import { exportGlb } from '../src/formats/export.ts';
import { openFile } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { boxDiagonal } from '../src/math/geometry.ts';
import { truthPath } from './conformance/files.ts';
import { comparePose } from './conformance/truth.ts';
import { armRecords, asciiFbx, binaryFbx, PNG } from './support/fbx.ts';
import { limbGlb, open } from './support/gltf.ts';
import { contents, gap, posed, validatorErrors } from './support/measure.ts';
import { heads } from './support/posing.ts';
import { values } from './support/scenes.ts';
import { corpusPath, FBX_CORPUS, hasShared } from './support/shared.ts';

const near = (points) => points.map((point) => point.map((part) => expect.closeTo(part, 5)));
/** The quad's corners, in the file's order. */
function corners(doc, ...pose) {
  const [rest, now] = [posed({ ...doc, maps: new Map() }, 'b', 'bind', 0), posed(doc, ...pose)];
  const order = [0, 1, 2, 3].sort(
    (a, b) =>
      doc.model.parts[0].positions[3 * b] - doc.model.parts[0].positions[3 * a] ||
      rest[3 * a + 1] - rest[3 * b + 1],
  );
  return [1, 0, 2, 3].map((i) => Array.from(now.slice(3 * order[i], 3 * order[i] + 3)));
}

describe.each([
  ['binary', binaryFbx],
  ['ASCII', asciiFbx],
])('%s', (_, write) => {
  const arm = (options, readSide) => openFile('arm.fbx', write(armRecords(options)), { readSide });

  test('comes in metres, with raw weights, and a clip that starts at 0', async () => {
    const doc = await arm();
    expect([values(doc, 'upper'), values(doc, 'lower')].map((map) => map.sort((a, b) => a - b))).toEqual([
      [0, 0, 0, 1.5],
      [0, 0, 0.25, 0.25],
    ]);
    expect(doc).toMatchObject({ clips: [{ name: 'Bend', start: 0, end: 1 }], model: { notices: [] } });
    expect(corners(doc, 'b', 0, 1)).toEqual(
      near([
        [0, 0, 0],
        [-1, 1.1, 0],
        [-1, 1, 0],
        [-0.1, 0, 0],
      ]),
    );
    expect(corners(doc, 'c', 0, 1)[2]).toEqual(near([[-0.25, 1.75, 0]])[0]);
    expect([doc.model.materials[0].color, [...doc.maps.keys()]]).toEqual([
      [0.5, 0.25, 1, 1],
      ['upper', 'lower', 'tip'],
    ]);
  });

  test('axes, units, pivots and pre-rotation are honoured', async () => {
    const settings = { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, UnitScaleFactor: 2.54 };
    expect(heads(await arm({ settings }), ['tip'])).toEqual(near([[0, 0, -5.08]]));
    const pivoted = await arm({
      lower: { RotationPivot: [0, 50, 0], PreRotation: [0, 0, 90], RotationActive: 1 },
    });
    expect(heads(pivoted, ['lower', 'tip'], { source: 0, time: 1 })).toEqual(
      near([
        [0, 2, 0],
        [0, 1, 0],
      ]),
    );
  });

  test.each([
    [0, [-3, 3, 0]],
    [1, [-2, 3, 0]],
    [2, [-1, 3, 0]],
  ])('inherit type %i under an uneven scale', async (InheritType, tip) => {
    const doc = await arm({ upper: { 'Lcl Scaling': [2, 3, 1] }, lower: { InheritType } });
    expect(heads(doc, ['tip'], { source: 0, time: 1 })).toEqual(near([tip]));
  });

  test('weight left at rest stays with the mesh node, and a blend shape has its default and its curve', async () => {
    const doc = await arm({
      mesh: { 'Lcl Translation': [30, 0, 0], GeometricTranslation: [0, 5, 0] },
      shape: true,
    });
    const last = (source, time) => corners(doc, 'b', source, time)[3];
    expect([last('default', 0), last(0, 1)]).toEqual(
      near([
        [0.2, 0.05, 0.1],
        [0.2, 0.05, 0.2],
      ]),
    );
    expect([corners(doc, 'b', 'default', 0)[0], doc.model.notices]).toEqual([
      near([[0, 0.05, 0]])[0],
      [expect.stringContaining('moved after')],
    ]);
  });

  test('a texture is embedded, or found beside the model by its name, or asked for', async () => {
    const path = 'C:\\Users\\artist\\skin é.png';
    const beside = await arm({ texture: { path } }, async (side) =>
      side === 'skin é.png' ? PNG : undefined,
    );
    for (const { model } of [beside, await arm({ texture: { path, bytes: PNG } })])
      expect([
        Buffer.from(model.images[0].bytes).equals(PNG),
        Array.from(model.parts[0].primitives[0].uvs).sort((a, b) => a - b),
      ]).toEqual([true, [0, 0, 0, 0, 1, 1, 1, 1]]);
    expect((await arm({ texture: { path } })).model.notices).toEqual([
      expect.stringContaining('"skin é.png" was not found'),
    ]);
  });

  test('saves whole, and exports as valid glTF in the same shape', async () => {
    const doc = await arm({
      shape: true,
      texture: { path: 'a.png', bytes: PNG },
      upper: { 'Lcl Scaling': [1, 1.5, 1] },
    });
    const [saved, { bytes }] = [saveProject(doc), exportGlb(doc, { state: 'b' })];
    expect([await validatorErrors(saved), await validatorErrors(bytes)]).toEqual([[], []]);
    expect(contents(await open(saved))).toEqual(contents(doc));
    expect(posed(await open(saved), 'c')).toEqual(posed(doc, 'c'));
    expect(gap(posed(await open(bytes)), posed(doc))).toBeLessThan(1e-6);
  });
});

describe('clips from another file', () => {
  test('are added by bone name across formats and units, with what did not match, and save and export', async () => {
    const character = await open(limbGlb({ change: (json) => delete json.animations }));
    const library = await open(binaryFbx(armRecords({ name: 'rig:Upper' })), 'moves.fbx');
    const { doc, unmatched, undriven } = borrowClips(character, library);
    expect([doc.clips.map(({ name }) => name), unmatched, undriven]).toEqual([['Bend'], [], ['hand']]);
    for (const one of [doc, await open(saveProject(doc)), await open(exportGlb(doc, { state: 'b' }).bytes)])
      expect(heads(one, ['hand'], { source: 0, time: 1 })).toEqual(near([[-1, 1, 0]]));
    expect(await validatorErrors(doc.source)).toEqual([]);

    const renamed = await open(limbGlb({ change: (json) => (json.nodes[2].name = 'shin') }));
    expect(() => borrowClips(renamed, library)).toThrow('move 1 bone, and test.glb has a match for none');
    expect(borrowClips(await open(limbGlb({ bend: 10 })), library).added).toEqual(['Bend#2']);
    expect(() => borrowClips(library, character)).toThrow('has no clips');
  });

  test.runIf(hasShared)(
    "KayKit's library plays on Mage as on its own mannequin, and another character is not taken for one",
    async () => {
      const [mage, library, knight] = await Promise.all(
        ['Mage.fbx', 'Rig_Medium_MovementBasic.fbx', 'Knight.glb'].map((name) => openPath(corpusPath(name))),
      );
      expect([
        isClipLibrary(mage, library),
        isClipLibrary(knight, library),
        isClipLibrary(mage, knight),
      ]).toEqual([true, false, false]);
      const doc = borrowClips(mage, library).doc;
      const [bones, moment] = [['head', 'hand.l', 'toes.r'], { source: 5, time: 0.3 }];
      expect([doc.clips.length, heads(doc, bones, moment)]).toEqual([
        11,
        near(heads(library, bones, moment)),
      ]);
    },
  );
});

test.runIf(hasShared).each(FBX_CORPUS.map((path) => [basename(path), path]))(
  '%s opens at its size, and exports as valid glTF that still matches its truth',
  async (_, path) => {
    const doc = await openPath(path);
    const { bytes } = exportGlb(doc, { state: 'b' });
    const exported = await open(bytes);
    expect(await validatorErrors(bytes)).toEqual([]);
    const size = boxDiagonal(doc.model.bounds);
    expect(gap(posed(exported, 'b', 'default'), posed(doc, 'b', 'default'))).toBeLessThan(1e-5 * size);
    expect(gap(posed(doc, 'b', 'bind'), posed({ ...doc, maps: new Map() }, 'b', 'bind'))).toBeLessThan(
      1e-3 * size,
    );
    if (!existsSync(truthPath(path))) return;
    const { diagonal, poses } = JSON.parse(readFileSync(truthPath(path), 'utf8'));
    expect(poses.map((pose) => comparePose(exported, pose, 1e-3 * diagonal)).filter(Boolean)).toEqual([]);
  },
);
