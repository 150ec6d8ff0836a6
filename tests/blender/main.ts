// Runs every check that Blender judges: each other script in this folder. Arguments narrow them by name.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const filters = process.argv.slice(2);
const checks = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith('.ts') && name !== 'main.ts')
  .filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (checks.length === 0) throw new Error(`No check is named ${filters.join(' or ')}.`);

for (const name of checks) {
  console.log(`\n${name}`);
  const script = fileURLToPath(new URL(name, import.meta.url));
  const { status } = spawnSync(process.execPath, [...process.execArgv, script], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
