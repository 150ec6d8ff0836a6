import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { basename, dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { watch, type FSWatcher } from 'chokidar';
import { findSideFile } from './files.ts';

/** An exporter is taken to have finished once the file has kept its size for this many milliseconds. */
const SETTLED = 300;

/** Serves a model and its side files, and tells open tabs when a file that they have read changes on disk. */
export class ModelFolder {
  readonly #file: string;
  readonly #tabs = new Set<ServerResponse>();
  #watcher: FSWatcher | undefined;

  constructor(file: string) {
    this.#file = resolve(file);
  }

  async send(path: string, response: ServerResponse): Promise<void> {
    // The model itself may be a link to somewhere else, since the user named it.
    const file = path === basename(this.#file) ? this.#file : await findSideFile(dirname(this.#file), path);
    const info = file === undefined ? undefined : await stat(file).catch(() => undefined);
    if (file === undefined || !info) {
      response.writeHead(404).end();
      return;
    }
    this.#watch(file);
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-length': info.size,
      'cache-control': 'no-store',
      'cross-origin-resource-policy': 'same-origin',
    });
    await pipeline(createReadStream(file), response);
  }

  /** Server-sent events: one message for each change. */
  reportChanges(response: ServerResponse): void {
    response
      .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
      .flushHeaders();
    this.#tabs.add(response);
    response.on('close', () => this.#tabs.delete(response));
  }

  #watch(file: string): void {
    const notify = (): void => this.#tabs.forEach((tab) => tab.write('data: changed\n\n'));
    const awaitWriteFinish = { stabilityThreshold: SETTLED, pollInterval: 50 };
    if (this.#watcher) this.#watcher.add(file);
    else
      this.#watcher = watch(file, { ignoreInitial: true, awaitWriteFinish })
        .on('change', notify)
        .on('add', notify);
  }
}
