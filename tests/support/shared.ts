// The reference cases and real characters. Tests use them only when SINEW_SHARED names their folder.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesUnder, isModel } from '../conformance/files.ts';

export const hasShared = Boolean(process.env.SINEW_SHARED);

const SHARED = `${resolve(process.env.SINEW_SHARED ?? '')}/`;

/** Empty without the folder. */
export const CORPUS = hasShared ? filesUnder(`${SHARED}corpus/gltf`).filter(isModel) : [];

export const FBX_CORPUS = hasShared ? filesUnder(`${SHARED}corpus/fbx`).filter(isModel) : [];

export const corpusPath = (name) => [...CORPUS, ...FBX_CORPUS].find((path) => basename(path) === name);

export const casesOf = (kind) =>
  hasShared ? JSON.parse(readFileSync(`${SHARED}cases/${kind}.json`, 'utf8')).cases : [];

export const BUILT_IN_PATH = fileURLToPath(new URL('../../assets/Rusty.glb', import.meta.url));

export const faultPath = (name) => `${SHARED}faults/${name}`;
