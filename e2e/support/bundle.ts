import { fileURLToPath } from 'node:url';
import { build } from 'vite';

/** One module and all it imports, as a script that puts its exports on `window.harness`. */
export async function bundle(entry) {
  const lib = { entry: fileURLToPath(entry), formats: ['iife'], name: 'harness' };
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: { lib, write: false, minify: false },
  });
  return output[0].code;
}

/** Runs a script in an empty page. WebGPU needs a secure address, so one is answered without leaving the browser. */
export async function runInBlankPage(page, content) {
  await page.route('http://localhost/**', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<!doctype html><meta charset="utf-8">' }),
  );
  await page.goto('http://localhost/');
  await page.addScriptTag({ content });
}
