import { median } from '../../src/math/scalar.ts';

const WARM_UPS = 3;
const ROUNDS = 15;

/** The median milliseconds of one repeat of each side. The sides take turns, so drift touches both alike. */
export async function race(id, repeats, ours, peer) {
  const times = [[], []];
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
      const start = performance.now();
      await [ours, peer][side](repeats);
      if (round >= 0) times[side].push((performance.now() - start) / repeats);
    }
  }
  const [ourTime, peerTime] = times.map(median);
  return { id, ours: ourTime, peer: peerTime, ratio: peerTime / ourTime };
}
