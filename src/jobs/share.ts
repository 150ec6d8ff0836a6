import { sharedPage, type Opening } from '../formats/share/page.ts';
import type { Document } from '../model/document.ts';
import type { OnProgress } from '../model/progress.ts';
import { withFit } from '../solvers/fit/engine-fit.ts';
import { engineSettingsOf } from '../weights/pane.ts';

export interface ShareSettings {
  readonly opening: Opening;
  /** The built viewer. */
  readonly script: string;
  /** A data URL, for browsers without WebGPU. */
  readonly poster?: string;
}

export async function run(doc: Document, settings: ShareSettings, onProgress: OnProgress): Promise<Blob> {
  const { script, poster } = settings;
  // The page carries the fitted weights, so its viewer needs no solver.
  const panes = settings.opening.panes.map((pane) =>
    pane.engine?.fit ? { ...pane, engine: withFit(doc, engineSettingsOf(pane)) } : pane,
  );
  const opening = { ...settings.opening, panes };
  return new Blob([await sharedPage({ doc, opening }, script, poster, onProgress)]);
}
