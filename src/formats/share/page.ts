// One HTML file that holds the viewer, a character and its rig.
import type { Moment } from '../../evaluate/evaluate.ts';
import type { Triple } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { shellsOf, type Shells } from '../../model/mesh/shells.ts';
import { stemOf } from '../../model/names.ts';
import type { OnProgress } from '../../model/progress.ts';
import { MESH_SETTINGS } from '../../model/rig.ts';
import type { Skinning } from '../../weights/pane.ts';
import { pack } from './pack.ts';

/** How a viewer first shows a document. */
export interface Opening {
  readonly moment: Moment;
  readonly playing: boolean;
  readonly panes: readonly Skinning[];
  /** Without it, the character is framed. `aspect` is that of the pane for which it was chosen. */
  readonly camera?: {
    target: Triple;
    yaw: number;
    pitch: number;
    distance: number;
    aspect: number;
    projection?: 'perspective' | 'orthographic' | 'axial';
  };
}

export interface Shared {
  readonly doc: Document;
  readonly opening: Opening;
  /** Where the rig names any. A viewer could not find the same ones without the file's own weights. */
  readonly shells?: Shells;
}

/** The page may fetch nothing, so it works the same offline and can leak nothing. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const asText = (text: string): string => text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** `script` is the built viewer. `poster` is a data URL, for browsers without WebGPU. */
export async function sharedPage(
  { doc, opening }: Shared,
  script: string,
  poster?: string,
  onProgress?: OnProgress,
): Promise<string> {
  // A viewer needs neither the source file nor the weights as they were before painting.
  const model = { ...doc.model, fileMaps: new Map(), dracoValues: undefined, repeatedJoints: undefined };
  const bare: Document = { ...doc, model, source: new Uint8Array(), snapshots: [], attachments: new Map() };
  const namesShells = MESH_SETTINGS.some((list) => doc.rig[list].some(({ shell }) => shell !== undefined));
  const shells = namesShells ? shellsOf(doc.model) : undefined;
  const data = await pack({ doc: bare, opening, shells }, onProgress);
  const name = asText(stemOf(doc.model.name));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<title>${name}</title>
<link rel="icon" href="data:,">
<body style="margin: 0; background: #1b1d22">
<noscript>This page needs JavaScript.</noscript>
<main style="position: fixed; inset: 0" aria-label="${name}" data-poster="${asText(poster ?? '')}"></main>
<script type="application/octet-stream" id="character">${data}</script>
<script type="module">${script.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>
</html>
`;
}
