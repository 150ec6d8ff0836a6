// Runs case files, and models that have a truth file, through the product's own code.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { openPath } from '../../src/cli/files.ts';
import { messageOf } from '../../src/model/input-error.ts';
import { runChainCase } from './chains.ts';
import { filesUnder, hasTruth, truthPath } from './files.ts';
import { runPathCase } from './paths.ts';
import { comparePose } from './truth.ts';
import { runWeightCase } from './weights.ts';

const RUNNERS = { weights: runWeightCase, chains: runChainCase, paths: runPathCase };

const tally = { passed: 0, failed: 0 };

/** `run` returns a sentence if it fails. */
async function record(label, run) {
  let fault;
  try {
    fault = await run();
  } catch (error) {
    fault = messageOf(error);
  }
  if (fault) console.log(`FAIL ${label}: ${fault}`);
  tally[fault ? 'failed' : 'passed']++;
}

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8').replace(/^\ufeff/, ''));

async function runModel(path) {
  const { diagonal, poses } = readJson(truthPath(path));
  const tolerance = diagonal * (/\.fbx$/i.test(path) ? 1e-3 : 1e-4);
  let opening;
  for (const pose of poses) {
    await record(`${path}, clip ${pose.clip} at ${pose.time}`, async () =>
      comparePose(await (opening ??= openPath(path)), pose, tolerance),
    );
  }
}

async function runCases(path) {
  const { kind, cases } = readJson(path);
  if (!Array.isArray(cases)) return;
  const run = RUNNERS[kind] ?? (() => `cases of kind "${kind}" are not supported`);
  for (const [i, one] of cases.entries()) await record(`${path}, ${one.name ?? one.id ?? i}`, () => run(one));
}

// npm runs scripts in the package's folder, and says where the user was.
for (const path of process.argv.slice(2).map((given) => resolve(process.env.INIT_CWD ?? '.', given))) {
  if (!existsSync(path)) await record(path, () => 'there is no such file or folder');
  for (const file of existsSync(path) ? filesUnder(path) : []) {
    try {
      if (hasTruth(file)) await runModel(file);
      else if (/\.json$/i.test(file)) await runCases(file);
    } catch (error) {
      await record(file, () => messageOf(error));
    }
  }
}
if (tally.passed + tally.failed === 0)
  console.log('No case file, and no model with a truth file, was found.');
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed > 0 || tally.passed === 0 ? 1 : 0;
