// The release's files, and ways to compare with its deformation that do not depend on how vertices are numbered.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

export const PROJECTS = ['figure', 'fbx-arm', 'shared', 'touching'];
const STATES = ['a', 'b', 'c'];
/** As a fraction of the model's size. */
const TOLERANCE = 1e-6;

const read = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const fixture = (name) => new Uint8Array(gunzipSync(read(`${name}.gz`)));

export const jsonFixture = (name) => JSON.parse(new TextDecoder().decode(fixture(name)));

export const expectedOf = (name) => jsonFixture(`${name}.expected.json`);

export const RIG_FILE = read('everything.rig.json').toString();

export const toleranceOf = ({ size }) => TOLERANCE * size;

/** The largest difference between two lists of numbers. NaN if either holds one, or if their lengths differ. */
export const gap = (a, b) =>
  a.length === b.length ? Array.from(a).reduce((most, x, i) => Math.max(most, Math.abs(x - b[i])), 0) : NaN;

/** From the positions of a mesh in several poses, the trail of each point: its coordinates in all of them. */
export const trailsOf = (poses) =>
  Array.from({ length: poses[0].length / 3 }, (_, point) =>
    poses.flatMap((positions) => Array.from(positions.slice(3 * point, 3 * point + 3))),
  );

/** The release's trails, through every recorded moment and state. */
export const recordedTrails = ({ moments }) =>
  trailsOf(moments.flatMap(({ points }) => STATES.map((state) => points[state])));

/** A character's trails through the same moments and states, by vertex. */
export const skinnedTrails = (character, { moments }) =>
  trailsOf(moments.flatMap(({ at }) => STATES.map((state) => character.skin({ ...at, state }).positions)));

/** The indices of the trails in `wanted` that no trail in `found` follows all the way. */
export function unmatched(wanted, found, tolerance) {
  const follows = (trail, other) => trail.every((value, i) => Math.abs(value - other[i]) <= tolerance);
  return [...wanted.keys()].filter((index) => !found.some((other) => follows(wanted[index], other)));
}

export const NO_DIFFERENCES = { bones: [], points: [] };

/** The bones and the drawn points that a character from `readCharacter` does not put where the release did. */
export function differences(character, expected) {
  const tolerance = toleranceOf(expected);
  const bones = expected.moments.flatMap(({ at, matrices }) => {
    const pose = character.pose(at);
    return Object.keys(matrices)
      .filter((bone) => !(gap(pose.get(bone) ?? [], matrices[bone]) <= tolerance))
      .map((bone) => `${bone} at ${JSON.stringify(at)}`);
  });
  return {
    bones,
    points: unmatched(recordedTrails(expected), skinnedTrails(character, expected), tolerance),
  };
}

/** The JSON and the binary chunk of a GLB. */
export function chunksOf(bytes) {
  const jsonEnd = 20 + Buffer.from(bytes).readUInt32LE(12);
  return {
    json: JSON.parse(new TextDecoder().decode(bytes.subarray(20, jsonEnd))),
    bin: bytes.subarray(jsonEnd + 8),
  };
}
