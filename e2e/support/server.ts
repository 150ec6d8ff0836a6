import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const SINEW = fileURLToPath(new URL('../../dist/node/sinew.js', import.meta.url));

/** The address that a running `sinew` prints. */
export const addressOf = (child) =>
  new Promise((resolve, reject) => {
    child.once('exit', (code) => reject(new Error(`sinew exited with ${code}`)));
    child.stdout.once('data', (text) => resolve(/http:\S+/.exec(String(text))[0]));
  });

/** Runs the built `sinew` on a free port, unless the arguments name one. */
export async function startServer(...args) {
  const child = spawn(process.execPath, [SINEW, '--port', '0', '--no-open', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const stop = () => {
    child.kill();
    return exited;
  };
  return { url: await addressOf(child), stop };
}
