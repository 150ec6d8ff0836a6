import { strToU8, zipSync } from 'fflate';
import { download } from './download.ts';

const SOURCES = import.meta.glob<string>('../../../blender/sinew/*.py', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The add-on's text is in the page's own script, so this needs no server. */
export function downloadBlenderAddOn(): void {
  const files = Object.entries(SOURCES).map(
    ([path, text]) => [path.split('/').at(-1)!, strToU8(text)] as const,
  );
  download('sinew-blender.zip', zipSync({ sinew: Object.fromEntries(files) }));
}
