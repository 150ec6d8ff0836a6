// The script of every worker. It runs one job at a time.
import { createTranscoder } from '../formats/basis.ts';
import { transcodeWith } from '../formats/ktx2.ts';
import { runJob } from '../jobs/jobs.ts';
import { InputError, messageOf } from '../model/input-error.ts';
import { adoptTopology } from '../model/mesh/topology.ts';
import { load } from './load.ts';
import { ObjectTable } from './pieces.ts';
import type { FromWorker, JobRequest, Progress, ToWorker } from './protocol.ts';
import { isEmpty, receiveBatch, resultBatches } from './transfer.ts';

/** The page hears of progress in steps of this size. */
const PROGRESS_STEP = 0.01;

const table = new ObjectTable();
transcodeWith(createTranscoder);

const post = (message: FromWorker, transfer: Transferable[] = []): void =>
  self.postMessage(message, { transfer });

function run(request: JobRequest): Promise<unknown> {
  let reported: Progress = { fraction: 0 };
  const report = (progress: Progress): void => {
    if (progress.label === reported.label && progress.fraction - reported.fraction < PROGRESS_STEP) return;
    reported = progress;
    post({ progress });
  };
  if (request.job === 'load') return load(request.origin, request.withVersion, report);
  for (const piece of request.topology) adoptTopology(request.doc.model, piece);
  return runJob(request.job, request.doc, request.settings as never, (fraction) => report({ fraction }));
}

async function receive(message: ToWorker): Promise<void> {
  if ('batch' in message) return receiveBatch(table, message.batch);
  const result = await run(table.resolve(message.request) as JobRequest);
  const { batches, root } = resultBatches(table, result);
  for (const batch of batches) if (!isEmpty(batch)) post({ batch }, batch.handOver);
  post({ result: root });
}

self.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  receive(data).catch((error: unknown) =>
    post({ error: messageOf(error), isInputError: error instanceof InputError }),
  );
});
