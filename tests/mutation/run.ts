// Runs mutated inputs in a process of their own, so that a hang or a huge allocation is a failure like any other.
import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** An input takes milliseconds. This only tells a hang from a busy machine. */
const HANG_SECONDS = 40;
const HEAP_MEGABYTES = 512;
/** Of the whole process, since typed arrays lie outside the heap. */
const MAX_MEGABYTES = 768;

/** Tries the seeds from `first` up to `end`. A process that dies or has grown too large is replaced. */
export async function runMutations(kind, first, end, onFailure = (_) => {}) {
  const tally = { opened: 0, refused: 0, failures: [], megabytes: 0 };
  let seed = first;
  const record = (outcome) => {
    if (outcome === 'opened' || outcome === 'refused') tally[outcome]++;
    else {
      tally.failures.push(`Seed ${seed} ${outcome}`);
      onFailure(tally.failures.at(-1));
    }
    seed++;
  };

  const runProcess = () =>
    new Promise((resolve, reject) => {
      const child = fork(fileURLToPath(new URL('attempt.ts', import.meta.url)), [kind, `${seed}`, `${end}`], {
        execArgv: ['--import', 'tsx', `--max-old-space-size=${HEAP_MEGABYTES}`],
      });
      let isStopped = false;
      const stop = (reason) => {
        isStopped = true;
        record(reason);
        child.kill('SIGKILL');
      };
      const guard = setTimeout(() => stop('hung'), 1000 * HANG_SECONDS);
      child.on('message', ({ outcome, megabytes }) => {
        if (isStopped) return;
        guard.refresh();
        tally.megabytes = Math.max(tally.megabytes, Math.round(megabytes));
        if (megabytes > MAX_MEGABYTES) stop(`took ${Math.round(megabytes)} MB`);
        else record(outcome);
      });
      child.on('close', (code, signal) => {
        clearTimeout(guard);
        if (code) return reject(new Error(`The inputs for "${kind}" could not be made.`));
        if (signal && !isStopped) record(`ended the process with ${signal}`);
        resolve();
      });
    });
  while (tally.opened + tally.refused + tally.failures.length < end - first) await runProcess();
  return tally;
}
