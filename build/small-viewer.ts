// Plugins that keep the viewer element within its size. None of them changes what it does.
import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

/** Shaders go without comments and spare spaces. Each line keeps its number, for the GPU's messages. */
const bareShaders: Plugin = {
  name: 'bare-shaders',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('.wgsl?raw')) return undefined;
    const text = readFileSync(id.slice(0, -'?raw'.length), 'utf8');
    return `export default ${JSON.stringify(bareShader(text))};`;
  },
};

export function bareShader(text: string): string {
  const isWord = (character = ''): boolean => /\w/.test(character);
  const isOperator = (character = ''): boolean => /[-+*/%&|^<>=!]/.test(character);
  return text.replaceAll(/\/\/.*/g, '').replaceAll(/ +/g, (spaces, at: number, whole: string) => {
    const sides = [whole[at - 1], whole[at + spaces.length]];
    // Without the space, these would read as one token.
    return sides.every(isWord) || sides.every(isOperator) ? ' ' : '';
  });
}

/** wgpu-matrix makes each of its namespaces in one function, and these come in this order. */
const NAMESPACES = ['vec2', 'vec3', 'mat3', 'mat4', 'quat', 'vec4'];
const LIST_OF_FUNCTIONS = /^ {4}return \{\n((?: {8}\w+,\n)+) {4}\};/gm;

/**
 * wgpu-matrix hands out its functions in objects, which a bundler must keep whole. This takes from those objects the
 * functions that no source file names, as in `vec3d.add`, and the minifier then drops them.
 */
const usedMatrixFunctions: Plugin = {
  name: 'used-matrix-functions',
  transform(code, id) {
    if (!id.endsWith('wgpu-matrix.module.js')) return undefined;
    if (code.match(LIST_OF_FUNCTIONS)?.length !== NAMESPACES.length)
      this.error('wgpu-matrix is no longer laid out as build/small-viewer.ts expects.');
    const paths = readdirSync('src', { recursive: true, encoding: 'utf8' });
    const sources = paths.filter((path) => path.endsWith('.ts')).map((path) => readFileSync(`src/${path}`));
    const text = [code.replaceAll(/\/\*[^]*?\*\//g, ''), ...sources].join('\n');
    const mentions = text.matchAll(/\b(vec\d|mat\d|quat)[dn]?\s*\.(\w+)/g);
    const used = new Set(Array.from(mentions, ([, namespace, name]) => `${namespace}.${name}`));
    const namespaces = NAMESPACES.values();
    const trimmed = code.replaceAll(LIST_OF_FUNCTIONS, (_, list: string) => {
      const namespace = namespaces.next().value;
      return `return { ${list
        .match(/\w+/g)!
        .filter((name) => used.has(`${namespace}.${name}`))
        .join()} };`;
    });
    return { code: trimmed, map: null };
  },
};

/** The element's decoders have nothing to preload, so Vite's helper for that need only import them. */
const noPreloading: Plugin = {
  name: 'no-preloading',
  transform: (_, id) =>
    id.includes('vite/preload-helper') ? 'export const __vitePreload = (load) => load();' : undefined,
};

export const SMALL_VIEWER = [bareShaders, usedMatrixFunctions, noPreloading];
