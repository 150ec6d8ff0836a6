// Seeded numbers and rigs.
import fc from 'fast-check';
import { random, randomRig } from '../../src/benchmark/random-rig.ts';

export { random, randomRig };

/** Runs `check` with a seeded source of numbers, the same ones on every run. */
export const forSeeds = (numRuns, check) =>
  fc.assert(
    fc.property(fc.nat(1e9), (seed) => void check(random(seed))),
    { seed: 4, numRuns, includeErrorInReport: true },
  );
