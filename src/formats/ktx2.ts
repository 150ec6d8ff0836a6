// KTX2 textures become PNGs as a file opens, so that drawing and the shared page need no transcoder.
// The source keeps the KTX2 itself, for Save and Export.
import { messageOf } from '../model/input-error.ts';
import type { Image } from '../model/scene.ts';

export const KTX2 = 'image/ktx2';

/** Gives the PNG of a KTX2 file, or throws an error that names the cause. */
export type Transcoder = (ktx2: Uint8Array) => Uint8Array;

let createTranscoder: (() => Promise<Transcoder>) | undefined;

/** For an entry point that shows textures. Without this, a KTX2 image stays as it is, and costs nothing. */
export function transcodeWith(create: typeof createTranscoder): void {
  createTranscoder = create;
}

/** An image that cannot be transcoded stays as it is, with a notice. */
export async function withoutKtx2(images: readonly Image[], notices: Set<string>): Promise<Image[]> {
  const result = [...images];
  let transcoder: Promise<Transcoder> | undefined;
  for (const [index, { name, mimeType, bytes }] of images.entries()) {
    if (mimeType !== KTX2 || !createTranscoder) continue;
    try {
      const transcode = await (transcoder ??= createTranscoder());
      result[index] = { ...images[index], mimeType: 'image/png', bytes: transcode(bytes) };
    } catch (error) {
      notices.add(`The KTX2 texture "${name}" is kept but not shown: ${messageOf(error)}`);
    }
  }
  return result;
}
