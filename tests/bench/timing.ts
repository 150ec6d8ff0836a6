import { median } from '../../src/math/scalar.ts';

/** Some groups run in the page, and some in Node. */
export const SMALL = globalThis.location
  ? new URLSearchParams(location.search).has('small')
  : process.argv.includes('--small');

/** A mesh's vertex count: as given, or a fifth of it in a small run. */
export const sized = (vertices) => (SMALL ? vertices / 5 : vertices);

/**
 * The median milliseconds of one repeat of each side. The sides take turns, so drift touches both alike.
 * `between` runs untimed after each turn.
 */
export async function race(id, ours, peer, options = {}) {
  const { repeats = 1, rounds = 15, warmUps = 3, between } = SMALL ? { rounds: 1, warmUps: 0 } : options;
  const times = [[], []];
  for (let round = -warmUps; round < rounds; round++) {
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
      const start = performance.now();
      await [ours, peer][side](repeats);
      if (round >= 0) times[side].push((performance.now() - start) / repeats);
      await between?.();
    }
  }
  return rowOf(id, ...times.map(median));
}

export const rowOf = (id, ours, peer) => ({ id, ours, peer, ratio: peer / ours });

/** A race means nothing unless both sides give the same answer. */
export function requireSame(id, ours, theirs, tolerance) {
  const at = ours.findIndex((value, i) => !(Math.abs(value - theirs[i]) <= tolerance));
  if (ours.length === 0 || ours.length !== theirs.length || at >= 0)
    throw new Error(`In ${id} the two sides disagree: ${ours[at]} and ${theirs[at]}, at ${at}.`);
}

/** Without the fourth word of each vertex. */
export const positionsIn = (buffer) => new Float32Array(buffer).filter((_, i) => i % 4 < 3);
