import { expect, onTestFinished, test, vi } from 'vitest';
import { Autosave } from '../src/storage/autosave.ts';
import { arm } from './support/scenes.ts';

const nextTask = () => new Promise((resolve) => setImmediate(resolve));

/** An autosave whose writes each wait until the test ends them, with an error or without. */
function heldAutosave() {
  vi.stubGlobal('navigator', { locks: { request: (_name, _options, hold) => hold() } });
  onTestFinished(() => vi.unstubAllGlobals());
  const writes = [];
  const write = () => new Promise((resolve, reject) => writes.push({ resolve, reject }));
  const autosave = new Autosave({ write });
  const doc = arm();
  return {
    autosave,
    keep: async () => {
      autosave.keep({ doc, unsaved: false, place: undefined });
      await nextTask();
    },
    endWrite: async (error) => {
      writes.shift()[error ? 'reject' : 'resolve'](error);
      await nextTask();
    },
  };
}

test.each([
  ['worked', undefined, undefined, true],
  ['failed', undefined, new Error('full'), false],
  ['worked, after a failure', new Error('full'), undefined, true],
])('it has not settled until a write that came meanwhile has %s', async (_, first, second, isKept) => {
  const { autosave, keep, endWrite } = heldAutosave();
  await keep();
  let answer;
  void autosave.settled().then((kept) => (answer = kept));
  await keep();
  await endWrite(first);
  expect(answer).toBeUndefined();
  await endWrite(second);
  expect(answer).toBe(isKept);
});
