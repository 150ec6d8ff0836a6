import zip from 'virtual:blender-add-on';
import { download } from './download.ts';

/** The add-on is in the page's own script, so this needs no server. */
export function downloadBlenderAddOn(): void {
  download(
    'sinew-blender.zip',
    Uint8Array.from(atob(zip), (character) => character.charCodeAt(0)),
  );
}
