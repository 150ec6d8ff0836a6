// Finds Blender or installs it, and runs scripts in it. Only checks outside `npm test` may use this.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { canUseApt, chosenBy, installWithApt, onPath } from './programs.ts';

const APPLICATION = '/Applications/Blender.app/Contents/MacOS/Blender';
const MAX_OUTPUT_BYTES = 2 ** 28;

/** `BLENDER_PATH` chooses one. Undefined if there is none. */
export const installedBlender = () =>
  chosenBy('BLENDER_PATH') ?? [...onPath('blender'), APPLICATION].find(existsSync);

export function findBlender() {
  const found = installedBlender();
  if (found) return found;
  if (!canUseApt()) throw new Error('Blender was not found. Install it, or name it in BLENDER_PATH.');
  console.error("Blender was not found. Installing Debian's blender with apt.");
  // Its glTF and FBX add-ons need NumPy, which the package does not ask for.
  installWithApt('--no-install-recommends', 'blender', 'python3-numpy');
  return installedBlender();
}

/**
 * Runs a Python script in Blender, with no window and with factory settings. The script finds `args` after "--" in
 * `sys.argv`. Returns what Blender printed, and throws if the script raised an exception.
 */
export function runBlender(script, args = [], env = {}) {
  const blender = findBlender();
  const options = ['--background', '--factory-startup', '-noaudio', '--python-exit-code', '1'];
  // Debian's Blender takes its libraries from the first Python on the PATH, which must be the system's own.
  const PATH = [dirname(realpathSync(blender)), process.env.PATH].join(delimiter);
  const { status, stdout, stderr, error } = spawnSync(
    blender,
    [...options, '--python', script, '--', ...args],
    {
      encoding: 'utf8',
      maxBuffer: MAX_OUTPUT_BYTES,
      env: { ...process.env, PATH, ...env },
    },
  );
  if (error) throw error;
  if (status !== 0) throw new Error(`Blender failed on ${script}:\n${stdout}\n${stderr}`);
  return stdout;
}
