import { expect, test } from 'vitest';
import { runMutations } from './mutation/run.ts';

const RUNS = 500;
/** Long enough for the runner's own guard to name a seed that hangs. */
const TIMEOUT = 300_000;

test.each(['binary', 'ascii', 'rig'])(
  'a mutated %s file opens with finite numbers or gets our own error, within a cap on time and memory',
  async (kind) => {
    const { opened, refused, failures } = await runMutations(kind, 0, RUNS);
    expect(failures).toEqual([]);
    expect(Math.min(opened, refused)).toBeGreaterThan(RUNS / 20);
  },
  TIMEOUT,
);
