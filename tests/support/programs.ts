// Finding and installing the programs that tests run.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Every place where the PATH could have this command. */
export const onPath = (command) =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));

/** The file that an environment variable names, if it is set. */
export function chosenBy(variable) {
  const path = process.env[variable];
  if (path && !existsSync(path)) throw new Error(`${variable} is ${path}, where there is no file.`);
  return path || undefined;
}

/** What it prints goes to standard error, since standard output is kept for results. */
export const runInstaller = (command, ...args) =>
  execFileSync(command, args, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });

export const canUseApt = () => process.getuid?.() === 0 && onPath('apt-get').some(existsSync);

export function installWithApt(...args) {
  runInstaller('apt-get', 'update', '-qq');
  runInstaller('apt-get', 'install', '-y', '-qq', ...args);
}
