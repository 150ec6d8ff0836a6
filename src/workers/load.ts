// Inlined, since a worker has no server to count on.
import dracoWasmUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url&inline';
import { digest } from '../formats/digest.ts';
import { openFile } from '../formats/open.ts';
import { openWithSides, type FindSide } from '../formats/side-files.ts';
import { hasEndsForLimbs } from '../humanoid/by-shape.ts';
import { recognize } from '../humanoid/recognize.ts';
import { detectPlane } from '../model/mesh/mirror-plane.ts';
import type { Origin } from './origin.ts';
import type { LoadResult, Progress } from './protocol.ts';
import { readDropped, readUrl } from './read.ts';

/** The share of the progress bar that fetching takes. */
const FETCH_SHARE = 0.25;

export async function load(
  origin: Origin,
  withVersion: boolean,
  onProgress: (progress: Progress) => void,
): Promise<LoadResult> {
  const report = (name: string, step: string, fraction: number): void =>
    onProgress({ label: `${name}: ${step.toLowerCase()}`, fraction });
  const { name, bytes, findSide } = await (origin.kind === 'files'
    ? readDropped(origin.files)
    : readUrl(
        origin.url,
        origin.name,
        (fraction) => report(origin.name, 'Fetching', FETCH_SHARE * fraction),
        origin.isServed,
      ));
  report(name, 'Reading', FETCH_SHARE);

  const digests = withVersion ? [digest(bytes)] : [];
  const findAndDigest: FindSide = async (side) => {
    const found = await findSide(side);
    if (found && withVersion) digests.push(digest(found.bytes));
    return found;
  };
  const doc = await openWithSides(findAndDigest, (readSide) =>
    openFile(name, bytes, {
      readSide,
      dracoWasmUrl,
      onProgress: (step, fraction) => report(name, step, fraction),
    }),
  );
  const needsPlane = hasEndsForLimbs(doc.model) && recognize(doc).from === 'its shape';
  const plane = needsPlane ? detectPlane(doc.model) : undefined;
  return { doc, version: (await Promise.all(digests)).join(), plane };
}
