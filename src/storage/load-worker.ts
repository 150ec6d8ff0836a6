import dracoWasmUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url';
import { openFile } from '../formats/open.ts';
import type { Model } from '../model/document.ts';
import { messageOf } from '../model/input-error.ts';
import type { WorkerMessage } from './load.ts';
import type { Origin } from './origin.ts';
import { readDropped, readUrl } from './read.ts';

/** The share of the progress bar that fetching takes. */
const FETCH_SHARE = 0.25;

const post = (message: WorkerMessage, transfer: Transferable[] = []): void =>
  self.postMessage(message, { transfer });

/** The large arrays, which are handed over and not copied. */
function bulkOf({ source, parts, images }: Model): ArrayBufferLike[] {
  const arrays = [
    source,
    ...images.map(({ bytes }) => bytes),
    ...parts.flatMap(({ positions, normals, uvs, colors, indices, morphs }) => [
      ...[positions, normals, uvs, colors, indices],
      ...morphs.flatMap((morph) => [morph.vertices, morph.positions, morph.normals]),
    ]),
  ];
  return [...new Set(arrays.flatMap((array) => (array?.byteLength ? [array.buffer] : [])))];
}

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
  const doc = await openFile(name, bytes, { readSide, onProgress, dracoWasmUrl });
  post({ doc }, bulkOf(doc.model));
}

self.addEventListener('message', ({ data }: MessageEvent<Origin>) => {
  load(data).catch((error: unknown) => post({ error: messageOf(error) }));
});
