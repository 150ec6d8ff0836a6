import assert from 'node:assert/strict';
import { PARITY_CASES } from '../../src/benchmark/parity-cases.ts';

/** In milliseconds, for some 25 frames of 1080p and every parity case on a software adapter. */
export const BENCHMARK_PATIENCE = 300_000;

/** Of the text that `?benchmark` gives. */
export function checkResult(result) {
  assert.ok(result.includes(`${PARITY_CASES.length} of ${PARITY_CASES.length} cases agree`), result);
  assert.equal(result.match(/panes?: \d+\.\d+ ms/g)?.length, 4, result);
}
