import { expect, test } from 'vitest';
import { readCharacter } from '../../src/index.ts';
import { differences, expectedOf, fixture, gap, NO_DIFFERENCES, PROJECTS, RIG_FILE } from './fixtures.ts';

function expectAsReleased(character, expected) {
  expect(character.bones).toEqual(expected.bones);
  expect(character.clips).toMatchObject(expected.clips);
  expect(differences(character, expected)).toEqual(NO_DIFFERENCES);

  const [{ at }] = expected.moments;
  const saved = character.skin({ ...at, state: expected.savedState });
  expect(gap(character.skin(at).positions, saved.positions)).toBe(0);
}

test.each(PROJECTS)('the project %s deforms as it did in the release', async (name) => {
  expectAsReleased(await readCharacter(fixture(`${name}.sinew.glb`)), expectedOf(name));
});

test('the rig file deforms its model as it did in the release', async () => {
  const character = await readCharacter(fixture('figure.glb'), { rig: JSON.parse(RIG_FILE) });
  expectAsReleased(character, expectedOf('everything'));
});

test('the comparison notices a difference of paint', async () => {
  const repainted = await readCharacter(fixture('figure.sinew.glb'), { rig: JSON.parse(RIG_FILE) });
  const { points } = differences(repainted, expectedOf('everything'));
  expect(points.length).toBeGreaterThan(0);
});
