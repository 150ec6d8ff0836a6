import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPath } from '../src/cli/files.ts';
import { createTranscoder } from '../src/formats/basis.ts';
import { transcodeWith } from '../src/formats/ktx2.ts';
import { openFile } from '../src/formats/open.ts';
import { saveProject } from '../src/formats/project.ts';
import { ktx2Limb, ktx2Of } from './support/ktx2.ts';
import { corpusPath, hasShared } from './support/shared.ts';

beforeAll(() => transcodeWith(createTranscoder));
afterAll(() => transcodeWith(undefined));

const open = async (ktx2) => openFile('limb.glb', await ktx2Limb(ktx2));
const pictureOf = ({ model }) => PNG.sync.read(Buffer.from(model.images[0].bytes));
const colorAt = (column, row, level) => [40 * column, 90 * row, 50 * level, 255 - 30 * column];

test('a KTX2 texture opens as its pixels, and is saved as it was', async () => {
  const ktx2 = ktx2Of({ width: 12, height: 8 }, colorAt);
  const doc = await open(ktx2);
  const { width, height, data } = pictureOf(doc);
  expect([width, height, doc.model.notices]).toEqual([12, 8, []]);
  const expected = Array.from({ length: 96 }, (_, i) => colorAt((i % 12) >> 2, Math.floor(i / 48), 0));
  expect([...data]).toEqual(expected.flat());

  const saved = saveProject(doc);
  expect(Buffer.from(saved).includes(Buffer.from(ktx2))).toBe(true);
  expect((await openFile('saved.glb', saved)).model.images).toEqual(doc.model.images);
});

test('a large one is read from its first mipmap that a pane can show', async () => {
  const { width, height, data } = pictureOf(
    await open(ktx2Of({ width: 16_384, height: 4, levels: 4 }, colorAt)),
  );
  expect([width, height, ...data.subarray(0, 4)]).toEqual([4096, 1, ...colorAt(0, 0, 2)]);
});

test('one that is cut short or too large gets a notice, and the model opens', async () => {
  const cut = await open(ktx2Of({ width: 8, height: 8 }, colorAt).subarray(0, 170));
  expect(cut.model.notices).toEqual([expect.stringMatching(/KTX2 texture .* it is damaged/)]);
  const large = await open(ktx2Of({ width: 16_384, height: 4 }, colorAt));
  expect(large.model.notices).toEqual([expect.stringMatching(/16384 × 4 .* the limit is 8192/)]);
});

test.runIf(hasShared)("Fox's KTX2 texture is close to the PNG that it was made from", async () => {
  const read = async (name) => pictureOf(await openPath(corpusPath(name))).data;
  const [made, original] = [await read('Fox-ktx2.glb'), await read('Fox.gltf')];
  expect(made.length).toBe(original.length);
  expect(made.reduce((sum, value, i) => sum + Math.abs(value - original[i]), 0) / made.length).toBeLessThan(
    2,
  );
});
