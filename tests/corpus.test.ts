// Real characters, where they lie beside the repository.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { exportGlb } from '../src/formats/export.ts';
import { splitGlb } from '../src/formats/gltf/glb.ts';
import { saveProject } from '../src/formats/project.ts';
import { boxDiagonal } from '../src/math/geometry.ts';
import { mirroredMap } from '../src/model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf } from '../src/model/mesh/mirror-plane.ts';
import { truthPath } from './conformance/files.ts';
import { comparePose } from './conformance/truth.ts';
import { open } from './support/gltf.ts';
import { contents, gap, posed, validatorErrors } from './support/measure.ts';
import { CORPUS, corpusPath, hasShared } from './support/shared.ts';

describe.runIf(hasShared)('the corpus', () => {
  test.each(CORPUS.map((path) => [basename(path), path]))(
    '%s rests at its size, exports faithfully and saves whole',
    async (_, path) => {
      const doc = await openPath(path);
      const { diagonal, poses } = JSON.parse(readFileSync(truthPath(path), 'utf8'));
      expect(Math.abs(Math.log2(boxDiagonal(doc.model.bounds) / diagonal))).toBeLessThan(1);

      const known = await validatorErrors(doc.source);
      // A limit that no file reaches makes the export write every weight anew.
      for (const settings of [{ state: 'b' }, { state: 'b', maxInfluences: 99 }]) {
        const { bytes } = exportGlb(doc, settings);
        expect(known).toEqual(expect.arrayContaining(await validatorErrors(bytes)));
        const exported = await open(bytes);
        expect(poses.map((pose) => comparePose(exported, pose, 1e-4 * diagonal)).filter(Boolean)).toEqual([]);
      }

      const { bytes } = exportGlb(doc, { state: 'a' });
      const source = doc.clips.length > 0 ? 0 : 'default';
      expect(known).toEqual(expect.arrayContaining(await validatorErrors(bytes)));
      expect(gap(posed(await open(bytes), 'b', source, 0.3), posed(doc, 'a', source, 0.3))).toBeLessThan(
        1e-4 * diagonal,
      );
      expect(contents(await open(saveProject(doc)))).toEqual(contents(doc));
    },
  );

  test('Lumberjack rests about 1.7 m tall', async () => {
    const { min, max } = (await openPath(corpusPath('Lumberjack.glb'))).model.bounds;
    expect(max[1] - min[1]).toBeCloseTo(1.7, 0.5);
  });

  test('Godette keeps her VRM data', async () => {
    const doc = await openPath(corpusPath('Godette.vrm'));
    const [before, after] = [doc.source, exportGlb(doc, { state: 'a' }).bytes].map(
      (bytes) => splitGlb(bytes).json,
    );
    expect(after.extensions.VRM).toEqual(before.extensions.VRM);
    expect([after.nodes, after.materials, after.images]).toEqual([
      before.nodes,
      before.materials,
      before.images,
    ]);
  });

  test.each([
    ['CesiumMan.glb', 'z', 14],
    ['Knight.glb', 'x', 30],
    ['Fox.gltf', 'x', 14],
    ['Godette.vrm', 'x', 40],
    ['Lumberjack.glb', 'x', 24],
    ['Snake.glb', 'x', 0],
  ])('%s mirrors across %s', async (name, axis, pairs) => {
    const doc = await openPath(corpusPath(name));
    expect(mirrorPlaneOf(doc).axis).toBe(axis);
    expect(
      [...doc.maps.keys()].filter((map) => ![map, undefined].includes(mirroredMap(doc, map))).length,
    ).toBeGreaterThanOrEqual(pairs);
  });
});
