import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { exportCommand } from '../src/cli/export.ts';
import { limbGlb, open } from './support/gltf.ts';
import { validatorErrors } from './support/measure.ts';
import { clipOf, jointsOf, skeletonGlb, walkBvh } from './support/people.ts';

const FILES = {
  'hero.glb': skeletonGlb(jointsOf({ thigh: 0.3 })),
  'limb.glb': limbGlb(),
  'wave.glb': skeletonGlb(jointsOf(), { bare: true, change: clipOf('Wave', { LeftArm: [[0, 0, 1], 60] }) }),
  'walk.bvh': walkBvh({ seconds: 1 }).slice(0, -40),
};

let folder;
let said;

function run(words) {
  const inFolder = (word) => (word.includes('.') ? join(folder, word) : word);
  return exportCommand().parseAsync(words.split(' ').map(inFolder), { from: 'user' });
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

test('adds the clips of each file under their own names, and says what was wrong with one', async () => {
  await run('--clips-from walk.bvh hero.glb --clips-from wave.glb --out out.glb');
  const bytes = readFileSync(join(folder, 'out.glb'));
  expect([(await open(bytes)).clips.map(({ name }) => name), await validatorErrors(bytes)]).toEqual([
    ['walk', 'Wave'],
    [],
  ]);
  expect(said.join('\n')).toMatch(
    /Added 1 clip from walk.bvh, retargeted.*cut short.*\n.*Added 1 clip from wave.glb/,
  );
});

test.each([
  ['limb.glb --clips-from walk.bvh --out out.glb', /No clip was added/],
  ['limb.glb --clips-from hero.glb --out out.glb', /hero.glb has no clips/],
  ['hero.glb --clips-from walk.bvh --out out.weights.json', /holds no clips/],
  ['hero.glb --clips-from wave.glb --out wave.glb', /wave.glb/],
])('%s is refused, and writes nothing', async (words, cause) => {
  await expect(run(words)).rejects.toThrow(cause);
  expect(existsSync(join(folder, 'out.glb'))).toBe(false);
  expect(readFileSync(join(folder, 'wave.glb')).equals(FILES['wave.glb'])).toBe(true);
});
