// Cancel ends a worker, so new ones must be able to start long after the server has stopped.
// oxlint-disable-next-line import/default -- Vite makes this export.
import builtUrl from './worker.ts?worker&url';

let held: Promise<string> | undefined;

/** An address of the workers' script that needs no server. The first job, which opens a model, fetches it. */
export function workerScript(): Promise<string> {
  // The development server gives the script as many modules, which import each other by address.
  if (import.meta.env.DEV) return Promise.resolve(builtUrl);
  held ??= fetchScript().catch(() => {
    held = undefined;
    throw new Error('Part of Sinew could not be fetched from its server. Reload the page.');
  });
  return held;
}

async function fetchScript(): Promise<string> {
  const response = await fetch(builtUrl);
  if (!response.ok) throw new Error(response.statusText);
  return URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: 'text/javascript' }));
}
