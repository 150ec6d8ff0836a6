// The benchmark that a visitor runs, as lines of text to copy. docs/graphics.md says what they mean.
import { adapterOf } from '../gpu/adapter.ts';
import { requestDevice } from '../gpu/device.ts';
import type { Document } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import { STATES } from '../model/rig.ts';
import { counted } from '../model/words.ts';
import { HEIGHT, timeFrames, WIDTH } from './frames.ts';
import { NORMAL_TOLERANCE, PARITY_CASES, passes, POSITION_TOLERANCE } from './parity-cases.ts';
import { missesOf } from './parity.ts';
import { tube } from './tube.ts';

const TUBE_VERTICES = 200_000;

/** Says each line as it is known. Gives whether everything ran, and the shaders were right. */
export async function runBenchmark(character: Document, say: (line: string) => void): Promise<boolean> {
  const { name, isSoftware } = await withDevice(async (device) => adapterOf(device));
  say(`Adapter: ${name}${isSoftware ? ' (software)' : ''}`);
  say(`Browser: ${navigator.userAgent}`);
  say('');
  const hasParity = await checkParity(say);
  say('');
  say(`A whole frame at ${WIDTH} × ${HEIGHT}:`);
  let hasRun = true;
  for (const [title, doc] of [
    [character.model.name, character],
    ['A tube', tube(TUBE_VERTICES)],
  ] as const) {
    for (const states of [['b'] as const, STATES]) {
      const work = `${title}, ${counted(doc.model.vertexCount, 'vertex', 'vertices')}, ${counted(states.length, 'pane')}`;
      try {
        const time = await withDevice((device) => timeFrames(device, doc, states));
        say(`  ${work}: ${time.toFixed(time < 10 ? 2 : 1)} ms`);
      } catch (error) {
        say(`  ${work}: FAILED. ${messageOf(error)}`);
        hasRun = false;
      }
    }
  }
  return hasParity && hasRun;
}

async function checkParity(say: (line: string) => void): Promise<boolean> {
  const worst = { position: 0, normal: 0 };
  const faults: string[] = [];
  await withDevice(async (device) => {
    for (const parityCase of PARITY_CASES) {
      try {
        const misses = await watching(device, () => missesOf(device, parityCase));
        worst.position = Math.max(worst.position, misses.position);
        if (!parityCase.canFlatten) worst.normal = Math.max(worst.normal, misses.normal);
        if (!passes(parityCase, misses))
          throw new Error(
            `Positions are off by ${short(misses.position)}, and normals by ${short(misses.normal)}.`,
          );
      } catch (error) {
        faults.push(`  FAILED: ${parityCase.name}. ${messageOf(error)}`);
      }
    }
  });
  say(
    `Shaders against the CPU: ${PARITY_CASES.length - faults.length} of ${PARITY_CASES.length} cases agree`,
  );
  say(`  Worst position: ${short(worst.position)} of the model's size (limit ${short(POSITION_TOLERANCE)})`);
  say(`  Worst normal: ${short(worst.normal)} (limit ${short(NORMAL_TOLERANCE)})`);
  faults.forEach((fault) => say(fault));
  return faults.length === 0;
}

const short = (value: number): string => value.toExponential(1);

/** A device of its own, whose end frees all that was made with it. */
async function withDevice<Result>(work: (device: GPUDevice) => Promise<Result>): Promise<Result> {
  const device = await requestDevice();
  try {
    return await watching(device, () => work(device));
  } finally {
    device.destroy();
  }
}

/** Throws what the GPU reports meanwhile. Work that it refused would otherwise seem very fast. */
async function watching<Result>(device: GPUDevice, work: () => Promise<Result>): Promise<Result> {
  const filters = ['validation', 'internal', 'out-of-memory'] as const;
  for (const filter of filters) device.pushErrorScope(filter);
  const lost = device.lost.then(({ message }) => Promise.reject(new Error(`The GPU was lost. ${message}`)));
  const [outcome] = await Promise.allSettled([Promise.race([lost, work()])]);
  const errors = await Promise.all(filters.map(() => device.popErrorScope().catch(() => null)));
  const error = errors.find((one) => one !== null);
  if (error) throw new Error(`The GPU reported: ${error.message}`);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
