// The round trip with the built package's add-on and command: Blender sends, Sinew edits, and Blender reads.
// ONLY=WORD narrows it to the tests with that word in their names.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runBlender } from '../support/blender.ts';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

execSync('npm run --silent build', { stdio: 'inherit' });
const folder = mkdtempSync(join(tmpdir(), 'sinew-add-on-'));
try {
  // Blender keeps the add-on and what it sends here, and not among the user's own.
  const env = {};
  for (const kind of ['CONFIG', 'SCRIPTS', 'DATAFILES'])
    mkdirSync((env[`BLENDER_USER_${kind}`] = join(folder, kind)));
  const given = {
    folder,
    zip: pathOf('../../dist/site/sinew-blender.zip'),
    sinew: [process.execPath, pathOf('../../dist/node/sinew.js')],
    repair: [process.execPath, ...process.execArgv, pathOf('add-on/repair.ts')],
  };
  runBlender(pathOf('add-on/round_trip.py'), [JSON.stringify(given)], env);
} finally {
  const log = join(folder, 'log.txt');
  if (existsSync(log)) console.log(readFileSync(log, 'utf8'));
  rmSync(folder, { recursive: true });
}
