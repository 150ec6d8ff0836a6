/// <reference types="vitest/config" />
import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';
import { DEFAULT_PORT } from './src/cli/port.ts';

const FBX_PARSER = '@babylonjs/loaders';

/** Both builds hold a copy of the FBX parser, so both carry its licence. */
const parserLicence: Plugin = {
  name: 'fbx-parser-licence',
  generateBundle() {
    const source = readFileSync(`node_modules/${FBX_PARSER}/license.md`);
    this.emitFile({ type: 'asset', fileName: 'licences/babylonjs-loaders.md', source });
  },
};

// `vite build` makes the static site, and `vite build --ssr` the library and the command line.
export default defineConfig(({ isSsrBuild }) => ({
  base: './',
  publicDir: false,
  // The glTF libraries name Node's modules in branches that a browser never takes, and each would be a warning.
  logLevel: 'error',
  server: { host: '127.0.0.1', port: DEFAULT_PORT, strictPort: true },
  plugins: [parserLicence],
  ssr: { noExternal: [FBX_PARSER] },
  worker: { format: 'es' },
  build: isSsrBuild
    ? {
        outDir: 'dist/node',
        target: 'node20',
        rolldownOptions: { input: { sinew: 'src/cli/main.ts', index: 'src/index.ts' } },
      }
    : { outDir: 'dist/site', target: 'es2023' },
  test: { include: ['tests/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
}));
