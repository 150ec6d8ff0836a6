import { median } from '../../src/math/scalar.ts';

/** Some groups run in the page, and some in Node. */
export const SMALL = globalThis.location
  ? new URLSearchParams(location.search).has('small')
  : process.argv.includes('--small');

const ONCE = { repeats: 1, rounds: 1, warmUps: 0 };

/** A mesh's vertex count: as given, or a fifth of it in a small run. */
export const sized = (vertices) => (SMALL ? vertices / 5 : vertices);

/** Other programs disturb processor time less than they do the clock. A page is given it with `--processor`. */
async function now() {
  if (globalThis.location) return globalThis.processorTime?.() ?? performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The median milliseconds of one repeat of each side. The sides take turns, and turns at going first, so drift
 * touches all alike. `before` runs untimed ahead of each turn, and is given the side's number.
 */
export async function medians(sides, options = {}) {
  const { before, repeats = 1, rounds = 15, warmUps = 3 } = SMALL ? { ...options, ...ONCE } : options;
  const times = sides.map(() => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    for (let turn = 0; turn < sides.length; turn++) {
      const side = (round + turn) % sides.length;
      await before?.(side);
      const start = await now();
      await sides[side](repeats);
      if (round >= warmUps) times[side].push(((await now()) - start) / repeats);
    }
  }
  return times.map(median);
}

export const race = async (id, ours, peer, options) => rowOf(id, ...(await medians([ours, peer], options)));

/** Lets the last turn's garbage and the GPU's work clear. */
export const rest = () => new Promise((resolve) => setTimeout(resolve, SMALL ? 0 : 400));

export const rowOf = (id, ours, peer) => ({ id, ours, peer, ratio: peer / ours });

/** A race means nothing unless both sides give the same answer. */
export function requireSame(id, ours, theirs, tolerance) {
  const at = ours.findIndex((value, i) => !(Math.abs(value - theirs[i]) <= tolerance));
  if (ours.length === 0 || ours.length !== theirs.length || at >= 0)
    throw new Error(`In ${id} the two sides disagree: ${ours[at]} and ${theirs[at]}, at ${at}.`);
}

/** Without the fourth word of each vertex. */
export const positionsIn = (buffer) => new Float32Array(buffer).filter((_, i) => i % 4 < 3);
