import dracoWasmUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url';
import { openFile } from '../formats/open.ts';
import type { Document } from '../model/document.ts';
import type { Origin } from './origin.ts';
import type { Progress } from './protocol.ts';
import { readDropped, readUrl } from './read.ts';

/** The share of the progress bar that fetching takes. */
const FETCH_SHARE = 0.25;

export async function load(origin: Origin, onProgress: (progress: Progress) => void): Promise<Document> {
  const report = (name: string, step: string, fraction: number): void =>
    onProgress({ label: `${name}: ${step.toLowerCase()}`, fraction });
  const { name, bytes, readSide } = await (origin.kind === 'files'
    ? readDropped(origin.files)
    : readUrl(origin.url, origin.name, (fraction) =>
        report(origin.name, 'Fetching', FETCH_SHARE * fraction),
      ));
  report(name, 'Reading', FETCH_SHARE);
  return openFile(name, bytes, {
    readSide,
    dracoWasmUrl,
    onProgress: (step, fraction) => report(name, step, fraction),
  });
}
