import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { transferCommand } from '../src/cli/transfer.ts';
import { bindPositions } from '../src/model/mesh/bind-space.ts';
import { meshEntriesOf } from '../src/model/mesh/pieces.ts';
import { valueAt } from '../src/model/weight-map.ts';
import { verticesOfMesh } from './support/dressed.ts';
import { sleeveGlb, weightError } from './support/garment.ts';
import { limbGlb, open } from './support/gltf.ts';
import { gap, validatorErrors } from './support/measure.ts';

const FILES = {
  'limb.glb': limbGlb(),
  'sleeve.glb': sleeveGlb(),
  'centimetres.glb': sleeveGlb({ node: { scale: [100, 100, 100] } }),
  'far.glb': sleeveGlb({ node: { translation: [3, 0, 0] } }),
};

let folder;
let said;
const read = (name) => readFileSync(join(folder, name));
const meshNames = ({ model }) => [...meshEntriesOf(model).keys()];

/** Runs the command with these words in the test's folder, and opens what it wrote. */
async function transfer(words, out = 'out.glb') {
  const inFolder = (word) => (word.endsWith('.glb') ? join(folder, word) : word);
  await transferCommand().parseAsync([...words.split(' '), '--out', out].map(inFolder), { from: 'user' });
  return open(read(out));
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'sinew-'));
  for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(folder, name), bytes);
  said = [];
  for (const stream of ['log', 'error'])
    vi.spyOn(console, stream).mockImplementation((text) => said.push(text));
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test("writes the file's meshes, unmoved and in order, on the source's skeleton", async () => {
  const doc = await transfer('sleeve.glb --from limb.glb');
  const sleeve = await open(FILES['sleeve.glb']);
  expect(meshNames(doc)).toEqual(['sleeve']);
  expect(gap(bindPositions(doc.model), bindPositions(sleeve.model))).toBe(0);
  expect(doc.model.parts[0].indices).toEqual(sleeve.model.parts[0].indices);
  expect(doc.clips.map(({ name }) => name)).toEqual(['Bend']);
  expect(weightError(doc)).toBeLessThan(0.02);
  expect(said).toEqual(['New mesh: sleeve. Matched all 143 vertices.']);
  expect(await validatorErrors(read('out.glb'))).toEqual([]);
});

test("dresses the source, and without one gives the named meshes the weights of the file's others", async () => {
  const rigid = await transfer(
    'centimetres.glb --from limb.glb --scale 0.01 --keep-source --max-influences 1',
    'dressed.glb',
  );
  expect(meshNames(rigid)).toEqual([...meshNames(await open(FILES['limb.glb'])), 'sleeve']);
  const values = verticesOfMesh(rigid, 'sleeve').map((vertex) => valueAt(rigid.maps.get('lower'), vertex));
  expect(new Set(values)).toEqual(new Set([0, 1]));

  const mended = await transfer('dressed.glb --meshes sleeve');
  expect(bindPositions(mended.model)).toEqual(bindPositions(rigid.model));
  expect(weightError(mended)).toBeLessThan(0.02);
});

test("the source's meshes, which are not written, neither take a name nor raise a warning", async () => {
  const withHole = sleeveGlb({ bones: ['upper', 'lower'], weights: ([, y]) => [[0, Number(y < 1.4)]] });
  writeFileSync(join(folder, 'old.glb'), withHole);

  const doc = await transfer('sleeve.glb --from old.glb');
  expect(meshNames(doc)).toEqual(['sleeve']);
  expect([...doc.maps.keys()]).toEqual(['upper', 'lower']);
  expect(said.join()).not.toContain('Warning');
});

test.each([
  ['sleeve.glb', /--from, or the --meshes/],
  ['limb.glb --meshes skin --scale 2', /need --from/],
  ['limb.glb --meshes hat', /no mesh named "hat"/],
  ['limb.glb --from sleeve.glb', /sleeve.glb has no skeleton/],
  ['far.glb --from limb.glb', /does not lie on the body/],
  ['centimetres.glb --from limb.glb', /other units.*--scale 0.01/],
])('%s is refused with its cause, and nothing is written', async (words, cause) => {
  await expect(transfer(words)).rejects.toThrow(cause);
  expect(existsSync(join(folder, 'out.glb'))).toBe(false);
});

test('does not write the garment over the character', async () => {
  await expect(transfer('sleeve.glb --from limb.glb', 'limb.glb')).rejects.toThrow('--force');
  expect(read('limb.glb').equals(FILES['limb.glb'])).toBe(true);
});
