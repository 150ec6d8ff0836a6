// Lints the add-on with Ruff, and type-checks it with Pyright against stubs that the installed Blender writes.
// With FORMAT=1, it formats the add-on and its tests in place of checking their format.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import { runBlender } from '../support/blender.ts';

const ADD_ON = fileURLToPath(new URL('../../blender/sinew', import.meta.url));
const TESTS = fileURLToPath(new URL('add-on', import.meta.url));
const RULES = ['E', 'F', 'W', 'B', 'C4', 'SIM', 'UP'];

/** Gives the number of faults. */
function lint(folder, select) {
  // Blender 3.4 has Python 3.10.
  const settings = { 'line-length': 120, 'target-version': 'py310', lint: { select } };
  const ruff = new Workspace(settings, PositionEncoding.Utf16);
  const faults = readdirSync(folder)
    .filter((name) => name.endsWith('.py'))
    .flatMap((name) => {
      const path = join(folder, name);
      if (process.env.FORMAT) writeFileSync(path, ruff.format(readFileSync(path, 'utf8')));
      const text = readFileSync(path, 'utf8');
      return [
        ...ruff
          .check(text)
          .map(({ code, message, start_location: { row } }) => `${path}:${row} ${code} ${message}`),
        ...(ruff.format(text) === text
          ? []
          : [`${path} is not formatted. Run: FORMAT=1 npm run blender -- lint`]),
      ];
    });
  for (const fault of faults) console.log(fault);
  return faults.length;
}

const faults = lint(ADD_ON, [...RULES, 'ANN0', 'ANN2']) + lint(TESTS, RULES);
console.log(`Ruff ${Workspace.version()} found ${faults} faults.`);

const folder = mkdtempSync(join(tmpdir(), 'sinew-stubs-'));
try {
  runBlender(join(TESTS, 'write_stubs.py'), [join(folder, 'stubs')]);
  const config = {
    include: [relative(folder, ADD_ON)],
    stubPath: 'stubs',
    pythonVersion: '3.10',
    typeCheckingMode: 'strict',
    reportMissingModuleSource: false,
    // Blender's descriptions do not say which pointers may be None.
    reportUnnecessaryComparison: false,
  };
  writeFileSync(join(folder, 'pyrightconfig.json'), JSON.stringify(config));
  const pyright = createRequire(import.meta.url).resolve('pyright/index.js');
  const { status } = spawnSync(process.execPath, [pyright, '--warnings', '--project', folder], {
    stdio: 'inherit',
  });
  if (faults > 0 || status !== 0) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
