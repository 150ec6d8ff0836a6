import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The files at or under `path`, in order. */
export const filesUnder = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => filesUnder(join(path, name)))
    : [path];

export const isModel = (path) => /\.(glb|gltf|vrm|fbx)$/i.test(path);

export const truthPath = (model) => model.replace(/\.\w+$/, '.truth.json');

export const hasTruth = (path) => isModel(path) && existsSync(truthPath(path));
