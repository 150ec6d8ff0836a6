import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import open from 'open';
import sirv from 'sirv';
import { InputError, messageOf } from '../model/input-error.ts';
import { checkInput } from './files.ts';
import { ModelFolder } from './model-folder.ts';
import { wholeNumber } from './options.ts';
import { DEFAULT_PORT } from './port.ts';
import { routes } from './routes.ts';

const HOST = '127.0.0.1';
/** Beside the bundle that this file is built into. */
const SITE = fileURLToPath(new URL('../site', import.meta.url));

export const serveCommand = (name: string): Command =>
  new Command(name)
    .argument('[file]', 'a model to open, and to reload whenever it changes')
    .option(
      '--port <number>',
      'the port to serve on; autosaves are kept for each port',
      wholeNumber(0, 65535),
      DEFAULT_PORT,
    )
    .option('--no-open', 'print the address without opening a browser')
    .action(serve);

async function serve(file: string | undefined, options: { port: number; open: boolean }): Promise<void> {
  if (file !== undefined) await checkInput(file);
  if (!existsSync(join(SITE, 'index.html')))
    throw new InputError('The page is not built. Run "npm run build".');
  const site = sirv(SITE, { dev: true, etag: true });
  const folder = file === undefined ? undefined : new ModelFolder(file);
  const server = createServer(routes(site, folder));
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(options.port, HOST, resolve),
  ).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use, perhaps by another Sinew' : messageOf(error);
    throw new InputError(`Cannot serve on port ${options.port}: ${cause}. Choose another with --port.`);
  });

  const query =
    file && `?model=${encodeURIComponent(`model/${encodeURIComponent(basename(file))}`)}&watch=changes`;
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}/${query ?? ''}`;
  console.log(`Sinew is at ${url}`);
  if (options.open) await open(url).catch(() => console.log('Open that address in a browser.'));
}
