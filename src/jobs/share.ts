import { sharedPage, type Opening } from '../formats/share/page.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';

export interface ShareSettings {
  readonly opening: Opening;
  /** The built viewer. */
  readonly script: string;
  /** A data URL, for browsers without WebGPU. */
  readonly poster?: string;
}

export async function run(doc: Document, settings: ShareSettings, onProgress: OnProgress): Promise<Blob> {
  const { opening, script, poster } = settings;
  return new Blob([await sharedPage({ doc, opening }, script, poster, onProgress)]);
}
