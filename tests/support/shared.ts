// The reference cases and real characters, where they lie beside the repository.
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesUnder, isModel } from '../conformance/files.ts';

const SHARED = fileURLToPath(new URL('../../../shared/', import.meta.url));

export const hasShared = existsSync(SHARED);

/** Empty without the folder. */
export const CORPUS = hasShared ? filesUnder(`${SHARED}corpus/gltf`).filter(isModel) : [];

export const FBX_CORPUS = hasShared ? filesUnder(`${SHARED}corpus/fbx`).filter(isModel) : [];

export const corpusPath = (name) => [...CORPUS, ...FBX_CORPUS].find((path) => basename(path) === name);

export const casesOf = (kind) =>
  hasShared ? JSON.parse(readFileSync(`${SHARED}cases/${kind}.json`, 'utf8')).cases : [];

export const BUILT_IN_PATH = fileURLToPath(new URL('../../assets/Rusty.glb', import.meta.url));
