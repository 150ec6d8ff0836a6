import dracoWasmUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url';
import { openFile } from '../formats/open.ts';
import type { Document } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import { buffersIn } from './buffers.ts';
import type { MapPlaces, WorkerMessage } from './load.ts';
import type { Origin } from './origin.ts';
import { readDropped, readUrl } from './read.ts';

/** The share of the progress bar that fetching takes. */
const FETCH_SHARE = 0.25;

const post = (message: WorkerMessage, transfer: Transferable[] = []): void =>
  self.postMessage(message, { transfer });

async function load(origin: Origin): Promise<void> {
  const report = (name: string, step: string, fraction: number): void =>
    post({ progress: { name, step, fraction } });
  const { name, bytes, readSide } = await (origin.kind === 'files'
    ? readDropped(origin.files)
    : readUrl(origin.url, origin.name, (fraction) =>
        report(origin.name, 'Fetching', FETCH_SHARE * fraction),
      ));
  report(name, 'Reading', FETCH_SHARE);
  const onProgress = (step: string, fraction: number): void => report(name, step, fraction);
  send(await openFile(name, bytes, { readSide, onProgress, dracoWasmUrl }));
}

function send({ model: { fileMaps, ...model }, maps, ...rest }: Document): void {
  const sent = [...new Set([...fileMaps.values(), ...maps.values()])];
  const placesOf = (named: Document['maps']): MapPlaces =>
    [...named].map(([name, map]) => [name, sent.indexOf(map)]);
  for (const map of sent) post({ map });
  post(
    { model, rest, fileMaps: placesOf(fileMaps), maps: maps === fileMaps ? undefined : placesOf(maps) },
    buffersIn([model, rest]),
  );
}

self.addEventListener('message', ({ data }: MessageEvent<Origin>) => {
  load(data).catch((error: unknown) => post({ error: messageOf(error) }));
});
