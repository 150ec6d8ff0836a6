// The process that `run.ts` watches. It tries one mutated input for each seed, and reports on each as it goes.
import { readFileSync } from 'node:fs';
import { openPath } from '../../src/cli/files.ts';
import { fbxImporter } from '../../src/formats/fbx/importer.ts';
import { openFile } from '../../src/formats/open.ts';
import { saveProject } from '../../src/formats/project.ts';
import { readRigFile, writeRigFile } from '../../src/formats/rig-file.ts';
import { InputError } from '../../src/model/input-error.ts';
import { asciiFbx, binaryFbx } from '../support/fbx.ts';
import { posed } from '../support/measure.ts';
import { matrices } from '../support/posing.ts';
import { random } from '../support/rigs.ts';
import { BUILT_IN_PATH } from '../support/shared.ts';
import { busyArm, busyRig, recordsOf } from './inputs.ts';
import { mutateBytes, mutateJson, mutateRecords, mutateText, pick } from './mutate.ts';

const encode = (text) => new TextEncoder().encode(text);

/** Throws if a number anywhere in `value` is not finite. */
function checkFinite(value, path, seen = new Set()) {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${path} is ${value}`);
  if (typeof value !== 'object' || value === null || seen.has(value)) return;
  seen.add(value);
  if (ArrayBuffer.isView(value)) {
    if (!(value instanceof Uint8Array || value.every(Number.isFinite)))
      throw new Error(`${path} is not finite`);
  } else
    for (const [key, inner] of value instanceof Map ? value : Object.entries(value))
      checkFinite(inner, `${path}.${key}`, seen);
}

/** Only reading may refuse. What was read must then be usable. */
async function outcomeOf(read, use) {
  let result;
  try {
    result = await read();
  } catch (error) {
    // The readers wrap any error in their own, which would hide a TypeError.
    const cause = error.cause ?? error;
    if (cause instanceof InputError) return 'refused';
    throw cause;
  }
  await use(result);
  return 'opened';
}

const tryFbx = (bytes) =>
  outcomeOf(
    () => fbxImporter.read('mutant.fbx', bytes, {}),
    async (doc) => {
      // The box around no mesh at all runs from Infinity to -Infinity.
      const { model } = doc;
      checkFinite(model.parts.length > 0 ? doc : { ...doc, model: { ...model, bounds: null } }, 'doc');
      for (const source of ['bind', 'default', ...[...doc.clips.keys()].slice(0, 2)])
        checkFinite(posed(doc, 'b', source, 0.55), `the mesh in the pose ${source}`);
      await openFile('saved.glb', saveProject(doc));
    },
  );

async function rigAttempt() {
  const doc = await openPath(BUILT_IN_PATH);
  const json = busyRig(doc);
  const text = JSON.stringify(json, null, 1);
  const mutants = [
    (next) => encode(JSON.stringify(mutateJson(json, next))),
    (next) => encode(JSON.stringify(mutateJson(json, next))),
    (next) => encode(mutateText(text, next)),
    (next) => mutateBytes(encode(text), next),
  ];
  const read = (bytes) => readRigFile('mutant.rig.json', bytes, doc);
  const use = (rig) => {
    checkFinite(rig, 'rig');
    for (const source of ['default', 0])
      checkFinite(matrices({ ...doc, rig }, { source, time: 0.3 }), `the pose ${source}`);
    read(encode(writeRigFile(rig)));
  };
  use(read(encode(text)));
  return (next) => outcomeOf(() => read(pick(next, mutants)(next)), use);
}

/** `kind` is `binary`, `ascii`, `rig`, or the path of an FBX. */
async function attemptFor(kind) {
  if (kind === 'rig') return rigAttempt();
  const isBuilt = kind === 'binary' || kind === 'ascii';
  const records = isBuilt ? busyArm() : recordsOf(readFileSync(kind));
  const write = kind === 'ascii' ? asciiFbx : binaryFbx;
  const bytes = isBuilt ? write(records) : readFileSync(kind);
  if ((await tryFbx(write(records))) !== 'opened') throw new Error('The input is refused before any change.');
  const text = bytes[0] === ';'.charCodeAt(0) && new TextDecoder().decode(bytes);
  return (next) => {
    if (next() < 0.7) return tryFbx(write(mutateRecords(records, next)));
    return tryFbx(text && next() < 0.7 ? encode(mutateText(text, next)) : mutateBytes(bytes, next));
  };
}

const [kind, first, end] = process.argv.slice(2);
const attempt = await attemptFor(kind);
for (let seed = Number(first); seed < Number(end); seed++) {
  const outcome = await attempt(random(seed)).catch((error) => `failed: ${error.stack}`);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  await new Promise((sent) => process.send({ outcome, megabytes }, sent));
}
process.disconnect();
